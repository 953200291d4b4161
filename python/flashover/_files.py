"""Image files, whose axes are rows, columns and, unless they are grey, channels."""

import os
from typing import Literal

from . import _core
from ._core import Array
from ._types import DeviceLike, named


def _path(name: str | os.PathLike[str]) -> bytes:
    if b"\0" in (path := os.fsencode(name)):
        raise ValueError(f"the file name {name!r} holds a null character")
    return path


def _without_lone_channel(image: Array) -> Array:
    return image[..., 0] if image.shape[-1] == 1 else image


def _with_channels(image: Array) -> Array:
    if image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,), (4,)):
        raise ValueError(f"the shape {image.shape} is not rows, columns and 1, 3 or 4 channels")
    return image[..., None] if image.ndim == 2 else image


def load(path: str | os.PathLike[str], /, *, device: DeviceLike = None) -> Array:
    """A PNG, JPEG, TIFF, BMP or PNM file, upright, as rows, columns and, unless grey, channels."""
    return _without_lone_channel(_core.load_image(_path(path), _core.device(device)))


def save(path: str | os.PathLike[str], image: Array, /) -> None:
    """Writes an image with the axes that `load` gives. The name's ending chooses the format."""
    _core.save_image(_path(path), _with_channels(image))


def decode(file: bytes | bytearray | memoryview, /, *, device: DeviceLike = None) -> Array:
    """As `load`, from the contents of a file."""
    contents = file if isinstance(file, bytes) else memoryview(file).tobytes()
    return _without_lone_channel(_core.decode_image(contents, _core.device(device)))


def encode(image: Array, /, format: Literal["png", "jpeg", "tiff", "bmp", "pnm"] = "png") -> bytes:
    """The contents of the file that `save` would write."""
    return _core.encode_image(_with_channels(image), named(_core.ImageFormat, format))
