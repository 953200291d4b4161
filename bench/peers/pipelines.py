"""The pipelines of pipelines.cpp under jax.jit. Axes are reversed, so the fastest is the last."""

import os
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp

Array = Any
Pipeline = tuple[Callable[..., Any], list[Array]]


def size(on_cpu: int, on_gpu: int) -> int:
    return on_cpu if os.environ.get("JAX_PLATFORMS") == "cpu" else on_gpu


def rand(*shape: int) -> Array:
    return jax.random.uniform(jax.random.key(int.from_bytes(os.urandom(3))), shape)


def grid() -> Array:
    return rand(size(1277, 5003), size(1531, 6007))


def near(x: Array, down: int, right: int) -> Array:
    return x[1 + right : x.shape[0] - 1 + right, 1 + down : x.shape[1] - 1 + down]


def wave() -> Pipeline:
    def run(u: Array, stiffness: Array) -> Any:
        previous = u
        for _ in range(12):
            centre = near(u, 0, 0)
            curvature = near(u, -1, 0) + near(u, 1, 0) + near(u, 0, -1) + near(u, 0, 1) - 4 * centre
            interior = 2 * centre - near(previous, 0, 0) + near(stiffness, 0, 0) * curvature
            previous, u = u, u.at[1:-1, 1:-1].set(interior)
        return u, previous

    return run, [grid(), 0.2 * grid()]


def boltzmann() -> Pipeline:
    def run(*f: Array) -> Any:
        density = sum(f[1:], f[0])
        u = (f[2] + f[5] + f[8] - f[0] - f[3] - f[6]) / density
        v = (f[6] + f[7] + f[8] - f[0] - f[1] - f[2]) / density
        rest = 1 - 1.5 * (u * u + v * v)
        results = []
        for i in range(9):
            down, right = i % 3 - 1, i // 3 - 1
            along = 3 * down * u + 3 * right * v
            weight = (4 if down == 0 else 1) * (4 if right == 0 else 1) / 36
            relaxed = f[i] + 1.7 * (weight * density * (rest + along + 0.5 * along * along) - f[i])
            results.append(f[i].at[1:-1, 1:-1].set(near(relaxed, -down, -right)))
        return results

    return run, [grid() + 1 for _ in range(9)]


def optical_flow() -> Pipeline:
    def local_mean(x: Array) -> Array:
        padded = jnp.pad(x, 1)
        ring = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
        return sum((1 if i and j else 2) / 12 * near(padded, i, j) for i, j in ring)

    def run(first: Array, second: Array) -> Any:
        dy, dx = jnp.gradient(first)
        dt, scale = second - first, 0.1 + dx * dx + dy * dy
        u = v = jnp.zeros_like(first)
        for _ in range(8):
            mean_u, mean_v = local_mean(u), local_mean(v)
            error = (dx * mean_u + dy * mean_v + dt) / scale
            u, v = mean_u - dx * error, mean_v - dy * error
        return u, v

    return run, [grid(), grid()]


def layer_norm() -> Pipeline:
    def run(x: Array, gain: Array, bias: Array) -> Array:
        centred = x - x.mean(1, keepdims=True)
        y = centred * jax.lax.rsqrt((centred * centred).mean(1, keepdims=True) + 1e-5) * gain + bias
        return 0.5 * y * (1 + jax.lax.erf(y * 0.70710678))

    return run, [rand(size(9001, 150001), 777), rand(777), rand(777)]


def kernel_regression() -> Pipeline:
    def run(points: Array, values: Array, queries: Array) -> Array:
        gap = points - queries
        weight = jnp.exp(-50 * (gap * gap).sum(2))
        return (weight * values).sum(1) / weight.sum(1)

    known, wanted = size(5003, 30011), size(3001, 20011)
    return run, [rand(known, 3), rand(known), rand(wanted, 1, 3)]


def asian_option() -> Pipeline:
    def run(key: Array) -> Array:
        paths = size(1000003, 30000001)
        price, total = jnp.full(paths, 100.0), jnp.zeros(paths)
        for date_key in jax.random.split(key, 6):
            price *= jnp.exp(0.005 + 0.08 * jax.random.normal(date_key, (paths,)))
            total += price
        return jnp.maximum(total / 6 - 100, 0).mean()

    return run, [jax.random.key(0)]


PIPELINES = {
    make.__name__: make
    for make in (wave, boltzmann, optical_flow, layer_norm, kernel_regression, asian_option)
}


def jitted(name: str) -> Callable[[], Any]:
    function, inputs = PIPELINES[name]()
    compiled = jax.jit(function)
    return lambda: jax.block_until_ready(compiled(*inputs))
