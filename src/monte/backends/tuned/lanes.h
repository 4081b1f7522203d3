/* A vector of bytes, and lane-by-lane arithmetic on it. No game logic lives here.
 *
 * A `vec` is STRIPS strips of 32 bytes, held in PARTS registers:
 *
 *   AVX-512   four strips in two registers; one's latency hides behind the other's work
 *   AVX2      one strip in one register
 *   SSE2      one strip in two registers, and so is NEON
 *   others    one strip in an array, for the compiler to vectorise
 *
 * A `constant` is one register with the same value in each lane. Each operation is listed once,
 * with its x86 instruction, its NEON instruction and its meaning in C.
 */
#ifndef MONTE_LANES_H
#define MONTE_LANES_H

#include <stdint.h>
#include <string.h>

/* A call that was not inlined would force its vectors out of their registers.
 * This also reaches Cython's own helpers, which from Cython 3.3 can all be inlined. */
#undef CYTHON_INLINE
#ifdef _MSC_VER
#define CYTHON_INLINE __forceinline
#else
#define CYTHON_INLINE inline __attribute__((always_inline))
#endif

#define EACH(count) for (int i = 0; i < (count); i++)
#define A a.part[i]
#define B b.part[i]

#if (defined(__SSE2__) || defined(_M_X64)) && !defined(MONTE_PLAIN_C)

#include <immintrin.h>
#if defined(__AVX512BW__)
#define LANES_AVX512
#define PARTS 2
#define X86(name) _mm512_##name
#define BITS(name) _mm512_##name##_si512
#define _mm512_set1_epi64x _mm512_set1_epi64
typedef __m512i constant;
#elif defined(__AVX2__)
#define LANES_AVX2
#define PARTS 1
#define X86(name) _mm256_##name
#define BITS(name) _mm256_##name##_si256
typedef __m256i constant;
#else
#define LANES_SSE2
#define PARTS 2
#define X86(name) _mm_##name
#define BITS(name) _mm_##name##_si128
typedef __m128i constant;
#endif
#define SET(r, x86, neon, lane, meaning) r = x86

#elif (defined(__aarch64__) || defined(_M_ARM64)) && defined(MONTE_NEON)

#include <arm_neon.h>
#define LANES_NEON
#define PARTS 2
typedef uint8x16_t constant;
#define SET(r, x86, neon, lane, meaning) r = FROM_##lane(neon)
#define FROM_u8(x) (x)
#define FROM_u16 vreinterpretq_u8_u16
#define FROM_u64 vreinterpretq_u8_u64
#define I8 vreinterpretq_s8_u8
#define U16 vreinterpretq_u16_u8
#define U64 vreinterpretq_u64_u8

static inline uint16x8_t high_halves(uint16x8_t a, uint16x8_t b) {
    return vuzp2q_u16(vreinterpretq_u16_u32(vmull_u16(vget_low_u16(a), vget_low_u16(b))),
                      vreinterpretq_u16_u32(vmull_high_u16(a, b)));
}

#else

#define PARTS 1
typedef union { int8_t i8[32]; uint8_t u8[32]; uint16_t u16[16]; uint64_t u64[4]; } constant;
#define SET(r, x86, neon, lane, meaning) \
    for (int j = 0; j < (int)(32 / sizeof r.lane[0]); j++) r.lane[j] = meaning

#endif

typedef struct { constant part[PARTS]; } vec;
typedef struct { vec a, b, c, d; } four_vecs;
#define STRIPS ((int)sizeof(vec) / 32)

#define CONSTANT(signature, x86, neon, lane) \
    static inline constant signature { constant r; SET(r, x86, neon, lane, x); return r; }
#define OPERATION(signature, x86, neon, lane, meaning) \
    static inline vec signature { \
        vec r; EACH(PARTS) SET(r.part[i], x86, neon, lane, meaning); return r; }

CONSTANT(all8(uint8_t x), X86(set1_epi8)((char)x), vdupq_n_u8(x), u8)
CONSTANT(all16(uint16_t x), X86(set1_epi16)((short)x), vdupq_n_u16(x), u16)
CONSTANT(all64(uint64_t x), X86(set1_epi64x)((int64_t)x), vdupq_n_u64(x), u64)

static inline vec fill(constant x) { vec r; EACH(PARTS) r.part[i] = x; return r; }

OPERATION(load(const void *from), BITS(loadu)((const constant *)from + i),
          vld1q_u8((const uint8_t *)from + 16 * i), u8, ((const uint8_t *)from)[j])

static inline void store(void *to, vec a) {
#ifdef X86 /* memcpy would make gcc keep the vector in memory all along */
    EACH(PARTS) BITS(storeu)((constant *)to + i, A);
#else
    memcpy(to, &a, sizeof a);
#endif
}

OPERATION(xor64(vec a, vec b), BITS(xor)(A, B), veorq_u64(U64(A), U64(B)), u64,
          A.u64[j] ^ B.u64[j])
OPERATION(add64(vec a, vec b), X86(add_epi64)(A, B), vaddq_u64(U64(A), U64(B)), u64,
          A.u64[j] + B.u64[j])
OPERATION(left64(vec a, int bits), X86(slli_epi64)(A, bits), vshlq_u64(U64(A), vdupq_n_s64(bits)),
          u64, A.u64[j] << bits)
OPERATION(right64(vec a, int bits), X86(srli_epi64)(A, bits),
          vshlq_u64(U64(A), vdupq_n_s64(-bits)), u64, A.u64[j] >> bits)
OPERATION(add8(vec a, vec b), X86(add_epi8)(A, B), vaddq_u8(A, B), u8, A.u8[j] + B.u8[j])
OPERATION(minus8(vec a, vec b), X86(sub_epi8)(A, B), vsubq_u8(A, B), u8, A.u8[j] - B.u8[j])
OPERATION(low16(vec a, constant x), X86(mullo_epi16)(A, x), vmulq_u16(U16(A), U16(x)), u16,
          (uint32_t)A.u16[j] * x.u16[j])
OPERATION(high16(vec a, constant x), X86(mulhi_epu16)(A, x), high_halves(U16(A), U16(x)), u16,
          (uint32_t)A.u16[j] * x.u16[j] >> 16)
/* Words below 256 as bytes: eight of a, eight of b, and again. */
OPERATION(narrow(vec a, vec b), X86(packus_epi16)(A, B), vuzp1q_u8(A, B), u8,
          (j & 8 ? B : A).u16[j / 16 * 8 + j % 8])

#ifdef LANES_AVX512
#include "lanes_wide.h"
#else
#include "lanes_strip.h"
#endif

#undef A
#undef B
#undef EACH

#endif
