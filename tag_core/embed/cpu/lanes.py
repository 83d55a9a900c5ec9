"""Sixteen floats as one value in a numba kernel, which then stays in the CPU's vector registers.

numba vectorises only innermost loops, so it cannot do that by itself for the sums of a matrix product.
`load` and `store` read a flat, contiguous fp32 array as rows of sixteen, and do not check its bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FLAT = types.float32[::1]
Typed = tuple[Any, Callable[..., Any]]  # a signature, and the function that emits its code


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = Lanes()
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, array: Any, row: Any) -> Any:
    data = context.make_array(_FLAT)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


@intrinsic
def load(_: Any, array: Any, row: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, *args), align=4)

    return _LANES(_FLAT, types.intp), emit


@intrinsic
def store(_: Any, array: Any, row: Any, value: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, *args[:2]), align=4)

    return types.void(_FLAT, types.intp, _LANES), emit


@intrinsic
def spread(_: Any, number: Any) -> Typed:
    """The number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), args[0], cgutils.int32_t(0))
        return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))

    return _LANES(types.float32), emit


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fadd(builder.fmul(*args[:2], flags=["contract"]), args[2], flags=["contract"])

    return _LANES(_LANES, _LANES, _LANES), emit


@intrinsic
def greater(_: Any, a: Any, b: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return _LANES(_LANES, _LANES), emit
