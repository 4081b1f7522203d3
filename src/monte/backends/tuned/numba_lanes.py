"""Vector operations for Numba: the twin of lanes.h. No game logic lives here.

Compiled code calls each without its first argument. See llvm_vectors.py.
"""

from llvmlite import ir
from numba import types

from monte.backends.tuned.llvm_vectors import (
    BYTES,
    GAMES,
    INT,
    LONGS,
    STRIPS,
    WIDTH,
    WORDS,
    X86,
    Builder,
    Lanes,
    Value,
    as_bits,
    broadcast,
    call_llvm,
    call_x86,
    is_nonzero,
    loaded,
    operation,
    picked,
    resized,
    shuffled,
)
from monte.compat.numba_internals import alloca_once

MOST_VECTORS = 128


@operation(BYTES)
def fill(builder: Builder, number: Value) -> Value:
    return broadcast(builder, number, BYTES.llvm)


@operation(WORDS)
def all16(builder: Builder, two_words: Value) -> Value:
    """The two halves of a 32-bit number, over and over."""
    pairs = broadcast(builder, two_words, Lanes(32, WIDTH // 4).llvm)
    return builder.bitcast(pairs, WORDS.llvm)


@operation(WORDS)
def as_words(builder: Builder, x: Value) -> Value:
    return builder.bitcast(x, WORDS.llvm)


@operation(LONGS)
def load(builder: Builder, array: Value) -> Value:
    return loaded(builder, array, LONGS)


@operation()
def store(builder: Builder, array: Value, x: Value) -> Value:
    builder.store(x, builder.bitcast(array, x.type.as_pointer()), align=1)
    return x


@operation(types.CPointer(BYTES))
def vectors(builder: Builder) -> Value:
    """An array of them. LLVM keeps it in registers if it can tell which are used."""
    return alloca_once(builder, BYTES.llvm, MOST_VECTORS)


@operation(types.boolean)
def unlikely(builder: Builder, condition: Value) -> Value:
    false = condition.type(0)
    return call_llvm(builder, "expect.i1", condition.type, condition, false)


@operation()
def where(builder: Builder, flags: Value, x: Value, y: Value) -> Value:
    return builder.select(flags, x, y)


@operation(BYTES)
def add_where(builder: Builder, x: Value, flags: Value, amount: Value) -> Value:
    if STRIPS > 1:
        # AVX-512 does this in one step, but LLVM takes two if it sees that it adds 1.
        amount = _hidden_from_llvm(builder, amount)
    added = builder.add(x, broadcast(builder, amount, x.type))
    return builder.select(flags, added, x)


def _hidden_from_llvm(builder: Builder, number: Value) -> Value:
    """The same number, as the result of an empty piece of assembly."""
    signature = ir.FunctionType(INT, [INT])
    hidden = builder.asm(signature, "", "=r,0", [number], side_effect=False)
    hidden.attributes.add("readnone")
    return hidden


@operation(BYTES)
def positions(builder: Builder, x: Value, y: Value, bound: Value) -> Value:
    """The high half of each word times the bound, as bytes.

    They come in x86's order: eight of x, eight of y, and again.
    """
    high_x = _multiply_high(builder, x, bound)
    high_y = _multiply_high(builder, y, bound)
    if X86:
        return call_x86(builder, "packuswb", BYTES, high_x, high_y)
    words = WORDS.llvm.count
    order: list[int] = []
    for start in range(0, words, 8):
        order += range(start, start + 8)
        order += range(words + start, words + start + 8)
    return builder.trunc(shuffled(builder, high_x, high_y, order), BYTES.llvm)


def _multiply_high(builder: Builder, x: Value, y: Value) -> Value:
    if X86:
        return call_x86(builder, "pmulhu.w", WORDS, x, y)
    wide = Lanes(32, WORDS.llvm.count).llvm
    product = builder.mul(builder.zext(x, wide), builder.zext(y, wide))
    return builder.trunc(builder.lshr(product, wide(16)), WORDS.llvm)


@operation(GAMES)
def first_games(builder: Builder, count: Value) -> Value:
    kind = Lanes(16, WIDTH).llvm
    numbered = kind(list(range(WIDTH)))
    flags = builder.icmp_signed("<", numbered, broadcast(builder, count, kind))
    return as_bits(builder, flags)


@operation(GAMES)
def top_bits(builder: Builder, x: Value) -> Value:
    negative = builder.icmp_signed("<", x, x.type(None))
    return as_bits(builder, negative)


@operation(types.int64)
def count_of(builder: Builder, games: Value) -> Value:
    return resized(builder, builder.ctpop(games), INT)


@operation(types.int64)
def strips_of(builder: Builder, games: Value) -> Value:
    """A bit for each strip that has any of the games."""
    return _strips_with_a_bit(builder, games)


@operation(types.int64)
def strips_below(builder: Builder, x: Value, y: Value, limit: Value) -> Value:
    """A bit for each strip in which a word of x or y is below the limit."""
    return _strips_with_a_bit(builder, _either_below(builder, x, y, limit))


@operation(types.boolean)
def any_below(builder: Builder, x: Value, y: Value, limit: Value) -> Value:
    if STRIPS > 1:  # folded into one register, it takes one comparison
        least = _minimum(builder, x, y)
        x = picked(builder, least, range(32))
        y = picked(builder, least, range(32, 64))
        limit = picked(builder, limit, range(32))
    return is_nonzero(builder, _either_below(builder, x, y, limit))


def _minimum(builder: Builder, x: Value, y: Value) -> Value:
    return call_llvm(builder, f"umin.v{x.type.count}i16", x.type, x, y)


def _either_below(builder: Builder, x: Value, y: Value, limit: Value) -> Value:
    flags = builder.icmp_unsigned("<", _minimum(builder, x, y), limit)
    return as_bits(builder, flags)


def _strips_with_a_bit(builder: Builder, bits: Value) -> Value:
    one_strip = ir.IntType(bits.type.width // STRIPS)
    strips = INT(0)
    for strip in range(STRIPS):
        shifted = builder.lshr(bits, bits.type(strip * one_strip.width))
        has_a_bit = is_nonzero(builder, builder.trunc(shifted, one_strip))
        its_bit = builder.select(has_a_bit, INT(1 << strip), INT(0))
        strips = builder.or_(strips, its_bit)
    return strips


@operation()
def choose(builder: Builder, strips: Value, x: Value, y: Value) -> Value:
    """These strips of x, and the others of y. At least one is chosen."""
    if STRIPS == 1:
        return x
    kind = LONGS.llvm
    bit_of_each_lane = kind([1 << (lane // 4) for lane in range(kind.count)])
    own_bits = builder.and_(broadcast(builder, strips, kind), bit_of_each_lane)
    chosen = is_nonzero(builder, own_bits)
    mixed = builder.select(chosen, builder.bitcast(x, kind), builder.bitcast(y, kind))
    return builder.bitcast(mixed, x.type)


@operation()
def look_up(builder: Builder, table: Value, places: Value) -> Value:
    """The entry of a table of 64 bytes at each place. Only x86 has the instruction."""
    # It reads a row of 16 bytes, so two bits of the place must then choose the row.
    rows = []
    for start in range(0, 64, 16):
        row = loaded(builder, builder.gep(table, [INT(start)]), Lanes(8, 16))
        repeated = picked(builder, row, list(range(16)) * (WIDTH // 16))
        rows.append(call_x86(builder, "pshuf.b", BYTES, repeated, places))
    in_odd_row = is_nonzero(builder, builder.and_(places, places.type(16)))
    lower = builder.select(in_odd_row, rows[1], rows[0])
    upper = builder.select(in_odd_row, rows[3], rows[2])
    in_upper_half = is_nonzero(builder, builder.and_(places, places.type(32)))
    return builder.select(in_upper_half, upper, lower)
