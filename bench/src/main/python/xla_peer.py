"""XLA's form of each operation, compiled by JAX. The output's buffer is donated back on each call."""

from collections.abc import Callable
from typing import Any

import expressions
import jax
import jax.numpy as jnp
import steps
from operands import Forms, Operands

jax.config.update("jax_enable_x64", True)


def written(out: Any, chain: list[Any], values: Any) -> Any:
    """Arrays are immutable, so a write undoes the steps in reverse."""
    if not chain:
        return values
    step, inner = chain[0], written(steps.apply(out, chain[:1], jnp), chain[1:], values)
    match step:
        case ["slice", text]:
            return out.at[steps.parse_slice(text)].set(inner)
        case ["permute", axes]:
            return jnp.moveaxis(inner, range(out.ndim), axes)
        case ["reshape", _]:
            return inner.reshape(out.shape)
        case ["flip", axes]:
            return jnp.flip(inner, axes)
        case ["roll", axis, shift]:
            return jnp.roll(inner, -shift, axis)
    raise NotImplementedError(f"it cannot write through a {step[0]}")


def forms(o: Operands) -> Forms:
    if o.op in ("preprocess", "dequantize"):
        return
    if o.op == "select":
        raise NotImplementedError("the result has no static shape")
    unchecked: dict[str, Any] = {"mode": "promise_in_bounds", "wrap_negative_indices": False}
    bodies: dict[str, Callable[..., Any]] = {
        "copy": lambda out, a, at, values: steps.apply(a, o.steps, jnp).astype(o.to),
        "write": lambda out, a, at, values: written(out, o.steps, values),
        "take": lambda out, a, at, values: a.at[o.along_axis(at)].get(**unchecked),
        "put": lambda out, a, at, values: out.at[o.along_axis(at)].set(values, unique_indices=True, **unchecked),
        "add": lambda out, a, at, values: out.at[o.along_axis(at)].add(values, **unchecked),
        "compute": lambda out, a, at, values: expressions.evaluate(o.expression, a, jnp),
    }
    compiled = jax.jit(bodies[o.op], donate_argnums=0, keep_unused=True)
    a, at, values = jax.tree.map(jnp.array, (o.inputs or o.tensor, o.at, o.values))
    if values is None:
        result = jax.eval_shape(bodies[o.op], None, a, at, values)
        out = jnp.zeros(result.shape, result.dtype)
    else:
        out, a = a, None

    def run() -> Any:
        nonlocal out
        out = compiled(out, a, at, values).block_until_ready()
        return out

    yield "jit", run
