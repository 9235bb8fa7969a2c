"""Winograd's F(4, 3): four outputs of a three-tap filter from six multiplications, not twelve.

    y = A' [(G w) * (B' x)]

Lavin and Gray, Fast algorithms for convolutional neural networks, 2016. Each matrix that acts on activations
is compiled to vector instructions, which numba does not find by itself in loops as short as these.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types

OUTPUTS, TAPS, POINTS = 4, 3, 6
LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


def _evaluation(coefficients: int) -> np.ndarray:
    """Of a polynomial at five points and infinity. These round less than the usual 0, 1, -1, 2 and -2."""
    finite = np.vander([0, 0.625, -0.625, 1.5, -1.5], coefficients, increasing=True)
    return np.vstack([finite, np.eye(coefficients)[-1]])


A, G, B = _evaluation(OUTPUTS), _evaluation(TAPS), np.linalg.inv(_evaluation(POINTS)).round(12)


def _compiled(matrix: np.ndarray) -> Callable:
    """target[place + i * step] = sum over j of matrix[i, j] source[start + j * stride], for LANES values.

    Only j in range(first, last) is read, and only i < rows is written. Nothing is bounds-checked.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def address(array: int, start: Any, step: Any, number: int) -> Any:
            data = context.make_array(signature.args[array])(context, builder, arguments[array]).data
            offset = builder.add(start, builder.mul(step, step.type(number)))
            return builder.bitcast(builder.gep(data, [offset]), _VECTOR.as_pointer())

        _, start, stride, first, last, _, place, step, rows = arguments
        vectors = []
        for j in range(matrix.shape[1]):
            outside = builder.block
            above, below = (builder.icmp_signed(*test, last.type(j)) for test in [("<=", first), (">", last)])
            with builder.if_then(builder.and_(above, below), likely=True):
                loaded, inside = builder.load(address(0, start, stride, j), align=4), builder.block
            vectors.append(vector := builder.phi(_VECTOR))
            vector.add_incoming(loaded, inside)
            vector.add_incoming(_VECTOR(None), outside)
        for i, weights in enumerate(matrix):
            with builder.if_then(builder.icmp_signed(">", rows, rows.type(i)), likely=True):
                builder.store(_weighted_sum(builder, weights, vectors), address(5, place, step, i), align=4)

    def typed(_typing, source, _start, _stride, _first, _last, target, _place, _step, _rows):  # type: ignore[no-untyped-def]
        return types.void(source, *[types.intp] * 4, target, *[types.intp] * 3), emit

    return extending.intrinsic(typed)


def _weighted_sum(builder: Any, weights: np.ndarray, vectors: list[Any]) -> Any:
    total, *terms = (
        builder.fmul(_VECTOR([float(weight)] * LANES), vector, flags=["contract"])
        for weight, vector in zip(weights, vectors, strict=True)
        if weight
    )
    for term in terms:
        total = builder.fadd(total, term, flags=["contract"])
    return total


by_b_transposed, by_a, by_a_transposed = map(_compiled, [B.T, A, A.T])
