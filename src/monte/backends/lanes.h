/* A 32-byte vector and lane-by-lane arithmetic on it. No game logic lives here.
 *
 * It is one AVX2 register, two SSE2 registers, or on other CPUs an array that the compiler
 * vectorises. Each operation is listed once, with its x86 instruction and its meaning in C.
 */
#ifndef MONTE_LANES_H
#define MONTE_LANES_H

#include <stdint.h>

#define EACH(count) for (int i = 0; i < (count); i++)

#if (defined(__SSE2__) || defined(_M_X64)) && !defined(MONTE_PLAIN_C)

#include <immintrin.h>
#ifdef __AVX2__
#define PARTS 1
#define X86(name) _mm256_##name
#define BITS(name) _mm256_##name##_si256
typedef __m256i part;
#else
#define PARTS 2
#define X86(name) _mm_##name
#define BITS(name) _mm_##name##_si128
typedef __m128i part;
#endif
typedef struct { part part[PARTS]; } vec;

#define A a.part[i]
#define B b.part[i]
#define OPERATION(signature, x86, lane, meaning) \
    static inline vec signature { vec r; EACH(PARTS) r.part[i] = x86; return r; }

static inline void store(uint64_t *to, vec a) { EACH(PARTS) BITS(storeu)((part *)to + i, A); }

/* The top bit of each byte. */
static inline uint32_t top_bits(vec a) {
    uint32_t bits = 0;
    EACH(PARTS) bits |= (uint32_t)X86(movemask_epi8)(A) << (16 * i);
    return bits;
}

#else

typedef union { int8_t i8[32]; uint8_t u8[32]; uint16_t u16[16]; uint64_t u64[4]; } vec;

#define OPERATION(signature, x86, lane, meaning) \
    static inline vec signature { \
        vec r; EACH((int)(32 / sizeof r.lane[0])) r.lane[i] = meaning; return r; }

static inline void store(uint64_t *to, vec a) { EACH(4) to[i] = a.u64[i]; }

static inline uint32_t top_bits(vec a) {
    uint32_t bits = 0; /* the product gathers a word's eight top bits in its highest byte */
    EACH(4) bits |= (uint32_t)((a.u64[i] & 0x8080808080808080u) * 0x2040810204081u >> 56) << 8 * i;
    return bits;
}

#endif

OPERATION(all8(uint8_t x), X86(set1_epi8)((char)x), u8, x)
OPERATION(all16(uint16_t x), X86(set1_epi16)((short)x), u16, x)
OPERATION(all64(uint64_t x), X86(set1_epi64x)((int64_t)x), u64, x)
OPERATION(both(vec a, vec b), BITS(and)(A, B), u64, a.u64[i] & b.u64[i])
OPERATION(differ(vec a, vec b), BITS(xor)(A, B), u64, a.u64[i] ^ b.u64[i])
OPERATION(add8(vec a, vec b), X86(add_epi8)(A, B), u8, a.u8[i] + b.u8[i])
OPERATION(sub8(vec a, vec b), X86(sub_epi8)(A, B), u8, a.u8[i] - b.u8[i])
OPERATION(greater8(vec a, vec b), X86(cmpgt_epi8)(A, B), i8, -(a.i8[i] > b.i8[i]))
OPERATION(low16(vec a, vec b), X86(mullo_epi16)(A, B), u16, (uint32_t)a.u16[i] * b.u16[i])
OPERATION(high16(vec a, vec b), X86(mulhi_epu16)(A, B), u16, (uint32_t)a.u16[i] * b.u16[i] >> 16)
OPERATION(excess16(vec a, vec b), X86(subs_epu16)(A, B), u16,
          a.u16[i] > b.u16[i] ? a.u16[i] - b.u16[i] : 0)
OPERATION(add64(vec a, vec b), X86(add_epi64)(A, B), u64, a.u64[i] + b.u64[i])
OPERATION(left64(vec a, int bits), X86(slli_epi64)(A, bits), u64, a.u64[i] << bits)
OPERATION(right64(vec a, int bits), X86(srli_epi64)(A, bits), u64, a.u64[i] >> bits)
OPERATION(equal8(vec a, vec b), X86(cmpeq_epi8)(A, B), i8, -(a.i8[i] == b.i8[i]))
/* 32 words below 256 as bytes: eight of a, eight of b, and again. */
OPERATION(narrow(vec a, vec b), X86(packus_epi16)(A, B), u8,
          (i & 8 ? b : a).u16[i / 16 * 8 + i % 8])

OPERATION(load(const uint64_t *from), BITS(loadu)((const part *)from + i), u64, from[i])

/* AVX2 has one instruction for each of these. */
#if defined(__AVX2__) && !defined(MONTE_PLAIN_C)

static inline vec rotate24(vec a) {
    const __m256i order = _mm256_setr_epi8(5, 6, 7, 0, 1, 2, 3, 4, 13, 14, 15, 8, 9, 10, 11, 12,
                                           5, 6, 7, 0, 1, 2, 3, 4, 13, 14, 15, 8, 9, 10, 11, 12);
    a.part[0] = _mm256_shuffle_epi8(a.part[0], order);
    return a;
}
OPERATION(least16(vec a, vec b), _mm256_min_epu16(A, B), u16, )
static inline int is_zero(vec a) { return _mm256_testz_si256(a.part[0], a.part[0]); }
static inline int count_bits(uint32_t bits) { return _mm_popcnt_u32(bits); }

#else

static inline vec rotate24(vec a) { return differ(left64(a, 24), right64(a, 40)); }
OPERATION(least16(vec a, vec b), X86(sub_epi16)(A, X86(subs_epu16)(A, B)), u16,
          a.u16[i] < b.u16[i] ? a.u16[i] : b.u16[i])
static inline int is_zero(vec a) { return top_bits(equal8(a, all8(0))) == UINT32_MAX; }
static inline int count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
}

#endif

#undef A
#undef B
#undef EACH

#endif
