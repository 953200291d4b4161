"""Finds the edges in a photograph. Usage: edges.py OUTPUT.png [IMAGE]"""

import sys

import flashover as xp


def draw_disc() -> xp.Array:
    x, y = xp.meshgrid(xp.arange(640, dtype=xp.float32), xp.arange(480, dtype=xp.float32))
    return xp.where(xp.hypot(x - 200, y - 200) < 120, 250, 40 + x / 8)


def find_edges(image: xp.Array) -> xp.Array:
    gray = xp.astype(image, xp.float32)
    if gray.ndim == 3:
        gray = 0.2126 * gray[..., 0] + 0.7152 * gray[..., 1] + 0.0722 * gray[..., 2]
    down, across = xp.image.sobel(xp.image.gaussian_filter(gray, 1.0, mode="mirror", truncate=2))
    return xp.astype(xp.minimum(xp.hypot(down, across) * 1.5, 255), xp.uint8)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    edges = find_edges(xp.image.load(sys.argv[2]) if len(sys.argv) > 2 else draw_disc())
    xp.image.save(sys.argv[1], edges)
    print(f"Wrote {sys.argv[1]}: {edges.shape[1]} x {edges.shape[0]} pixels on {edges.device}")
