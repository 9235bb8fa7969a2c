"""32 floats that numba keeps in vector registers, with + - * / and a few functions.

The pitch search is made of short loops that the compiler does not vectorise by itself. LLVM maps this type to
whatever vector unit the processor has. Loads and stores are not bounds-checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

# Callers do not pass an intrinsic's first parameter, which numba's type hints overlook.
intrinsic: Callable[[Callable], Callable] = extending.intrinsic

WIDTH = 32
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, _VECTOR)


_LANES = Lanes()


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, *arguments: Any, flags: tuple[str, ...] = ()) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32")
    return builder.call(function, arguments, fastmath=flags)


@intrinsic
def load(_typing: Any, array: Any, _start: Any) -> Any:
    """The values from a flat position of a contiguous float32 array on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return (_LANES(array, types.intp), emit) if array.dtype == types.float32 else None


@intrinsic
def store(_typing: Any, array: Any, _start: Any, _values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return (types.void(array, types.intp, _LANES), emit) if array.dtype == types.float32 else None


@intrinsic
def repeat(_typing: Any, _value: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _LANES(types.float32), emit


@intrinsic
def if_less(_typing: Any, _left: Any, _right: Any, _then: Any, _otherwise: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *arguments[:2]), *arguments[2:])

    return _LANES(_LANES, _LANES, _LANES, _LANES), emit


@intrinsic
def multiply_add(_typing: Any, _left: Any, _right: Any, _addend: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return _call(builder, "fmuladd", _VECTOR, *arguments)

    return _LANES(_LANES, _LANES, _LANES), emit


@intrinsic
def sqrt(_typing: Any, _values: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return _call(builder, "sqrt", _VECTOR, *arguments)

    return _LANES(_LANES), emit


@intrinsic
def smallest(_typing: Any, _values: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return _call(builder, "vector.reduce.fmin", ir.FloatType(), *arguments, flags=("nnan", "nsz"))

    return types.float32(_LANES), emit


def _define(symbol: Callable, instruction: str) -> None:
    @intrinsic
    def apply(_typing: Any, _left: Any, _right: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda _, builder, __, pair: getattr(builder, instruction)(*pair)

    @overload(symbol, strict=False)
    def on_lanes(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if left == right == _LANES else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
