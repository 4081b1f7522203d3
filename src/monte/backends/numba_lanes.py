"""A vector type for Numba: the twin of lanes.h. No game logic lives here.

Numba has no vectors of its own, but LLVM, which compiles its code, does. Each operation is a line
or two of LLVM's language, and LLVM finds the instructions for whichever CPU is at hand. A vector
is STRIPS strips of 32 bytes, and may take several registers.
"""

import operator
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import alloca_once, get_or_insert_function
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Emit = Callable[..., Any]  # given LLVM's builder and the operands, it writes the instructions

# What Numba compiles for. Its cache has a separate entry for each such list.
FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
STRIPS = 4 if "+avx512bw" in FEATURES else 1
WIDTH = 32 * STRIPS
X86 = "avx512.{}.512" if STRIPS > 1 else "avx2.{}" if "+avx2" in FEATURES else ""


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int, count: int) -> None:
        self.llvm = ir.VectorType(ir.IntType(bits), count) if count > 1 else ir.IntType(bits)
        super().__init__(f"u{bits}x{count}")


register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))

BYTES, WORDS, LONGS = (Lanes(bits, 8 * WIDTH // bits) for bits in (8, 16, 64))
FLAGS, GAMES = Lanes(1, WIDTH), Lanes(WIDTH, 1)  # a bit for each byte: as a vector, as a number
INT = ir.IntType(64)


def _picked(b: Any, x: Any, y: Any, lanes: Iterable[int]) -> Any:
    order = list(lanes)
    return b.shuffle_vector(x, y, ir.VectorType(ir.IntType(32), len(order))(order))


def _resized(b: Any, number: Any, kind: Any) -> Any:
    return b.trunc(number, kind) if number.type.width > kind.width else b.zext(number, kind)


def _filled(b: Any, value: Any, kind: Any) -> Any:
    """A number in every lane. A vector stays as it is."""
    if value.type == kind:
        return value
    first = b.insert_element(kind(None), _resized(b, value, kind.element), INT(0))
    return _picked(b, first, first, [0] * kind.count)


def _call(b: Any, name: str, result: Any, *operands: Any) -> Any:
    signature = ir.FunctionType(result, [x.type for x in operands])
    return b.call(get_or_insert_function(b.module, signature, f"llvm.{name}"), operands)


def _x86(b: Any, instruction: str, result: Lanes, x: Any, y: Any) -> Any:
    """An instruction that LLVM would not find by itself, on each register of two vectors."""
    size = x.type.count // (2 if STRIPS > 1 else 1)
    kind = ir.VectorType(result.llvm.element, result.llvm.count * size // x.type.count)
    parts = [
        _call(b, f"x86.{X86.format(instruction)}", kind, *(_picked(b, z, z, lanes) for z in (x, y)))
        for lanes in (range(i, i + size) for i in range(0, x.type.count, size))
    ]
    return _picked(b, parts[0], parts[-1], range(result.llvm.count))


def _teach(symbol: Any, emit: Emit, result: Any = None) -> None:
    type_callable(symbol)(lambda _: lambda x, y: (result or x) if isinstance(x, Lanes) else None)
    lower_builtin(symbol, Lanes, types.Any)(
        lambda _, b, __, xy: emit(b, xy[0], _filled(b, xy[1], xy[0].type))
    )


for _name in ("add", "sub", "mul", "and_", "or_", "xor"):
    _teach(getattr(operator, _name), getattr(ir.IRBuilder, _name))
_teach(operator.lshift, ir.IRBuilder.shl)
_teach(operator.rshift, ir.IRBuilder.lshr)
_teach(operator.gt, lambda b, x, y: b.icmp_signed(">", x, y), FLAGS)


def _gives(result: Any = None) -> Callable[[Emit], Emit]:
    """Let compiled code call an emitter. Its result is by default like its last operand."""

    def define(emit: Emit) -> Any:
        def lower(context: Any, b: Any, signature: Any, values: Any) -> Any:
            operands = (  # an array is given as the address of its start
                context.make_array(kind)(context, b, x).data if isinstance(kind, types.Array) else x
                for kind, x in zip(signature.args, values, strict=True)
            )
            return emit(b, *operands)

        return intrinsic(wraps(emit)(lambda _, *kinds: ((result or kinds[-1])(*kinds), lower)))

    return define


def _load(b: Any, address: Any, kind: Lanes) -> Any:
    return b.load(b.bitcast(address, kind.llvm.as_pointer()), align=1)


def _as_set(b: Any, flags: Any) -> Any:
    return b.bitcast(flags, ir.IntType(flags.type.count))


fill = _gives(BYTES)(lambda b, x: _filled(b, x, BYTES.llvm))
as_words = _gives(WORDS)(lambda b, x: b.bitcast(x, WORDS.llvm))
top_bits = _gives(GAMES)(lambda b, x: _as_set(b, b.icmp_signed("<", x, x.type(None))))
count_of = _gives(types.int64)(lambda b, games: _resized(b, b.ctpop(games), INT))
load = _gives(LONGS)(lambda b, array: _load(b, array, LONGS))
store = _gives()(lambda b, array, x: b.store(x, b.bitcast(array, x.type.as_pointer()), 1) and x)
# An array of vectors. LLVM keeps it in registers if it can tell which ones are used.
vectors = _gives(types.CPointer(BYTES))(lambda b: alloca_once(b, BYTES.llvm, 128))
unlikely = _gives(types.boolean)(lambda b, x: _call(b, "expect.i1", x.type, x, x.type(0)))


where = _gives()(lambda b, flags, x, y: b.select(flags, x, y))
all16 = _gives(WORDS)(lambda b, x: b.bitcast(_filled(b, x, Lanes(32, WIDTH // 4).llvm), WORDS.llvm))


@_gives(BYTES)
def add_where(b: Any, x: Any, flags: Any, amount: Any) -> Any:
    if STRIPS > 1:  # AVX-512 does this in one step, but LLVM takes two if it sees that it is 1
        amount = b.asm(ir.FunctionType(INT, [INT]), "", "=r,0", [amount], side_effect=False)
        amount.attributes.add("readnone")
    return b.select(flags, b.add(x, _filled(b, amount, x.type)), x)


@_gives(BYTES)
def positions(b: Any, x: Any, y: Any, bound: Any) -> Any:
    """The high half of each word times the bound, as bytes: eight of x, eight of y, and again."""
    if X86:
        return _x86(b, "packuswb", BYTES, *(_x86(b, "pmulhu.w", WORDS, z, bound) for z in (x, y)))
    wide = Lanes(32, WIDTH // 2).llvm
    products = (b.mul(b.zext(z, wide), b.zext(bound, wide)) for z in (x, y))
    x, y = (b.trunc(b.lshr(z, wide(16)), WORDS.llvm) for z in products)
    order = (i // 8 % 2 * WIDTH // 2 + i // 16 * 8 + i % 8 for i in range(WIDTH))
    return b.trunc(_picked(b, x, y, order), BYTES.llvm)


@_gives(GAMES)
def first_games(b: Any, count: Any) -> Any:
    lanes = Lanes(16, WIDTH).llvm
    return _as_set(b, b.icmp_signed("<", lanes([*range(WIDTH)]), _filled(b, count, lanes)))


def _strips_with_a_bit(b: Any, bits: Any) -> Any:
    strips, each = INT(0), ir.IntType(bits.type.width // STRIPS)
    for strip in range(STRIPS):
        own = b.trunc(b.lshr(bits, bits.type(strip * each.width)), each)
        strips = b.or_(strips, b.select(b.icmp_unsigned("!=", own, each(0)), INT(2**strip), INT(0)))
    return strips


def _below(b: Any, x: Any, y: Any, limit: Any) -> Any:
    least = _call(b, f"umin.v{x.type.count}i16", x.type, x, y)
    return _as_set(b, b.icmp_unsigned("<", least, limit))


strips_of = _gives(types.int64)(_strips_with_a_bit)
strips_below = _gives(types.int64)(lambda b, x, y, z: _strips_with_a_bit(b, _below(b, x, y, z)))


@_gives(types.boolean)
def any_below(b: Any, x: Any, y: Any, limit: Any) -> Any:
    if STRIPS > 1:
        x = _call(b, "umin.v64i16", x.type, x, y)
        x, y = _picked(b, x, x, range(32)), _picked(b, x, x, range(32, 64))
        limit = _picked(b, limit, limit, range(32))
    bits = _below(b, x, y, limit)
    return b.icmp_unsigned("!=", bits, bits.type(0))


@_gives()
def choose(b: Any, strips: Any, x: Any, y: Any) -> Any:
    """These strips of x, and the others of y. At least one is chosen."""
    kind = LONGS.llvm
    bits = b.and_(_filled(b, strips, kind), kind([1 << i // 4 for i in range(kind.count)]))
    mixed = b.select(b.icmp_unsigned("!=", bits, kind(None)), *(b.bitcast(z, kind) for z in (x, y)))
    return b.bitcast(mixed, x.type) if STRIPS > 1 else x


@_gives()
def look_up(b: Any, table: Any, places: Any) -> Any:
    """The entry of a table of 64 bytes at each place. Only x86 has the instruction."""
    found = []
    for start in range(0, 64, 16):
        row = _load(b, b.gep(table, [INT(start)]), Lanes(8, 16))
        rows = _picked(b, row, row, [*range(16)] * 2 * STRIPS)
        found.append(_x86(b, "pshuf.b", BYTES, rows, places))
    for bit in (16, 32):  # a shuffle reads a row of 16, and two bits of the place choose the row
        on = b.icmp_unsigned("!=", b.and_(places, places.type(bit)), places.type(None))
        found = [b.select(on, y, x) for x, y in zip(found[::2], found[1::2], strict=True)]
    return found[0]
