"""Blurs a volume chunk by chunk on several worker processes, with Dask."""

import dask.array as da
import flashover as xp
from dask.distributed import Client

SIGMA, REACH = 1.0, 4


def blur(volume: xp.Array) -> xp.Array:
    return xp.image.gaussian_filter(volume, (SIGMA,) * 3, truncate=REACH / SIGMA)


def blur_in_chunks(volume: xp.Array, side: int) -> da.Array:
    chunks = da.from_array(volume, chunks=side, asarray=False)
    return chunks.map_overlap(blur, depth=REACH, boundary="none", meta=volume)


if __name__ == "__main__":
    volume = xp.random.Generator(seed=0).uniform((128, 128, 128), dtype=xp.float32)
    with Client(n_workers=2, dashboard_address=None):
        blurred = blur_in_chunks(volume, 64).compute()
    print("The greatest difference from one process:", float(xp.max(abs(blurred - blur(volume)))))
