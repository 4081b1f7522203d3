"""Vectors as a type of Numba's, and the means to write operations on them.

Numba has no vectors of its own, but LLVM, which compiles its code, does. An operation
is a few lines of LLVM's language, and LLVM finds the instructions for the CPU at hand.
numba_lanes.py has the operations.
"""

import operator
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_model,
    type_callable,
)

from monte.compat.numba_internals import cpu_features, get_or_insert_function

# Neither library has type annotations.
Builder = Any  # LLVM's, which writes instructions
Value = Any  # a number or a vector in LLVM's language
LlvmType = Any
NumbaType = Any
Context = Any  # Numba's, while it compiles
Signature = Any
Emitter = Callable[..., Value]  # given a Builder and the operands, writes an operation

# A vector is STRIPS strips of 32 bytes, and may take several registers.
if "+avx512bw" in cpu_features():
    STRIPS = 4
    X86 = "avx512.{}.512"  # how LLVM names an instruction
else:
    STRIPS = 1
    X86 = "avx2.{}" if "+avx2" in cpu_features() else ""
WIDTH = 32 * STRIPS
REGISTERS = 2 if STRIPS > 1 else 1  # that hold a vector, on x86

INT = ir.IntType(64)


class Lanes(types.Type):  # type: ignore[misc]
    """So many numbers of so many bits."""

    def __init__(self, bits: int, count: int) -> None:
        self.llvm = ir.IntType(bits)
        if count > 1:
            self.llvm = ir.VectorType(self.llvm, count)
        super().__init__(f"u{bits}x{count}")


def _how_it_is_stored(manager: object, kind: Lanes) -> object:
    return models.PrimitiveModel(manager, kind, kind.llvm)


register_model(Lanes)(_how_it_is_stored)


BYTES = Lanes(8, WIDTH)
WORDS = Lanes(16, WIDTH // 2)
LONGS = Lanes(64, WIDTH // 8)
FLAGS = Lanes(1, WIDTH)  # a bit for each byte, as a vector
GAMES = Lanes(WIDTH, 1)  # the same bits, as one number


def shuffled(builder: Builder, x: Value, y: Value, lanes: Iterable[int]) -> Value:
    """These lanes, out of those of x followed by those of y."""
    order = list(lanes)
    indices = ir.VectorType(ir.IntType(32), len(order))
    return builder.shuffle_vector(x, y, indices(order))


def picked(builder: Builder, x: Value, lanes: Iterable[int]) -> Value:
    return shuffled(builder, x, x, lanes)


def resized(builder: Builder, number: Value, kind: LlvmType) -> Value:
    if number.type.width > kind.width:
        return builder.trunc(number, kind)
    return builder.zext(number, kind)


def broadcast(builder: Builder, value: Value, kind: LlvmType) -> Value:
    """A number in every lane. A vector stays as it is."""
    if value.type == kind:
        return value
    lane = resized(builder, value, kind.element)
    in_first_lane = builder.insert_element(kind(None), lane, INT(0))
    return picked(builder, in_first_lane, [0] * kind.count)


def as_bits(builder: Builder, flags: Value) -> Value:
    return builder.bitcast(flags, ir.IntType(flags.type.count))


def is_nonzero(builder: Builder, x: Value) -> Value:
    return builder.icmp_unsigned("!=", x, x.type(None))


def loaded(builder: Builder, address: Value, kind: Lanes) -> Value:
    return builder.load(builder.bitcast(address, kind.llvm.as_pointer()), align=1)


def call_llvm(builder: Builder, name: str, result: LlvmType, *operands: Value) -> Value:
    """One of LLVM's built-in functions."""
    signature = ir.FunctionType(result, [operand.type for operand in operands])
    function = get_or_insert_function(builder.module, signature, f"llvm.{name}")
    return builder.call(function, operands)


def call_x86(builder: Builder, name: str, result: Lanes, x: Value, y: Value) -> Value:
    """An instruction that LLVM would not find by itself, on each register in turn."""
    instruction = f"x86.{X86.format(name)}"
    register = ir.VectorType(result.llvm.element, result.llvm.count // REGISTERS)
    lanes_each = x.type.count // REGISTERS
    parts = []
    for start in range(0, x.type.count, lanes_each):
        lanes = range(start, start + lanes_each)
        operands = picked(builder, x, lanes), picked(builder, y, lanes)
        parts.append(call_llvm(builder, instruction, register, *operands))
    return shuffled(builder, parts[0], parts[-1], range(result.llvm.count))


def operation(result: NumbaType = None) -> Callable[[Emitter], Emitter]:
    """Let compiled code call an emitter, which gets an array as its first address.

    By default, the result has the type of the last operand.
    """

    def define(emit: Emitter) -> Emitter:
        def lower(
            context: Context,
            builder: Builder,
            signature: Signature,
            values: list[Value],
        ) -> Value:
            operands = []
            for kind, value in zip(signature.args, values, strict=True):
                if isinstance(kind, types.Array):
                    value = context.make_array(kind)(context, builder, value).data
                operands.append(value)
            return emit(builder, *operands)

        @wraps(emit)
        def typed(context: Context, *kinds: NumbaType) -> tuple[Signature, Emitter]:
            returned = result or kinds[-1]
            return returned(*kinds), lower

        callable_when_compiled: Emitter = intrinsic(typed)
        return callable_when_compiled

    return define


def _overload(symbol: object, emit: Emitter, result: NumbaType = None) -> None:
    """Give an operator its meaning for a vector, and another vector or a number."""

    def type_of_result(left: NumbaType, right: NumbaType) -> NumbaType:
        return (result or left) if isinstance(left, Lanes) else None

    def lower(
        context: Context,
        builder: Builder,
        signature: Signature,
        values: list[Value],
    ) -> Value:
        left, right = values
        return emit(builder, left, broadcast(builder, right, left.type))

    type_callable(symbol)(lambda context: type_of_result)
    lower_builtin(symbol, Lanes, types.Any)(lower)


def _greater(builder: Builder, x: Value, y: Value) -> Value:
    return builder.icmp_signed(">", x, y)


_overload(operator.add, ir.IRBuilder.add)
_overload(operator.sub, ir.IRBuilder.sub)
_overload(operator.mul, ir.IRBuilder.mul)
_overload(operator.and_, ir.IRBuilder.and_)
_overload(operator.or_, ir.IRBuilder.or_)
_overload(operator.xor, ir.IRBuilder.xor)
_overload(operator.lshift, ir.IRBuilder.shl)
_overload(operator.rshift, ir.IRBuilder.lshr)
_overload(operator.gt, _greater, FLAGS)
