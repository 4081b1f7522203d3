/* Each AVX-512 instruction that the kernel uses, in plain C, so that any CPU can test that path.
 * With this folder first on the include path, it stands in for the compiler's own header. */
#ifndef MODEL_IMMINTRIN_H
#define MODEL_IMMINTRIN_H

#include <stdint.h>
#include <string.h>

typedef union {
    int8_t i8[64]; uint8_t u8[64]; int16_t i16[32]; uint16_t u16[32]; uint64_t u64[8];
} __m512i;
typedef uint8_t __mmask8;
typedef uint32_t __mmask32;
typedef uint64_t __mmask64;

#define LANES(lane) for (int i = 0; i < (int)(64 / sizeof r.lane[0]); i++)
#define VECTOR(signature, lane, meaning) \
    static inline __m512i _mm512_##signature { __m512i r; LANES(lane) r.lane[i] = meaning; return r; }
#define MASK(type, signature, lane, meaning) \
    static inline type _mm512_##signature { \
        __m512i r; type k = 0; LANES(lane) k |= (type)(meaning) << i; return k; }
#define AB __m512i a, __m512i b

static inline uint8_t saturated(int16_t x) { return x < 0 ? 0 : x > 255 ? 255 : x; }

VECTOR(set1_epi8(char x), u8, x)
VECTOR(set1_epi16(short x), u16, x)
VECTOR(set1_epi64(int64_t x), u64, x)
VECTOR(loadu_si512(const void *from), u8, ((const uint8_t *)from)[i])
VECTOR(xor_si512(AB), u64, a.u64[i] ^ b.u64[i])
VECTOR(add_epi64(AB), u64, a.u64[i] + b.u64[i])
VECTOR(add_epi8(AB), u8, a.u8[i] + b.u8[i])
VECTOR(sub_epi8(AB), u8, a.u8[i] - b.u8[i])
VECTOR(slli_epi64(__m512i a, int n), u64, a.u64[i] << n)
VECTOR(srli_epi64(__m512i a, int n), u64, a.u64[i] >> n)
VECTOR(rol_epi64(__m512i a, int n), u64, a.u64[i] << n | a.u64[i] >> (64 - n))
VECTOR(mullo_epi16(AB), u16, (uint32_t)a.u16[i] * b.u16[i])
VECTOR(mulhi_epu16(AB), u16, (uint32_t)a.u16[i] * b.u16[i] >> 16)
VECTOR(min_epu16(AB), u16, a.u16[i] < b.u16[i] ? a.u16[i] : b.u16[i])
VECTOR(packus_epi16(AB), u8, saturated((i & 8 ? b : a).i16[i / 16 * 8 + i % 8]))
VECTOR(mask_add_epi8(__m512i was, __mmask64 k, AB), u8, k >> i & 1 ? a.u8[i] + b.u8[i] : was.u8[i])
VECTOR(mask_sub_epi8(__m512i was, __mmask64 k, AB), u8, k >> i & 1 ? a.u8[i] - b.u8[i] : was.u8[i])
VECTOR(permutex2var_epi16(__m512i a, __m512i at, __m512i b), u16,
       (at.u16[i] & 32 ? b : a).u16[at.u16[i] & 31])
VECTOR(mask_blend_epi8(__mmask64 k, AB), u8, k >> i & 1 ? b.u8[i] : a.u8[i])
VECTOR(mask_blend_epi64(__mmask8 k, AB), u64, k >> i & 1 ? b.u64[i] : a.u64[i])
MASK(__mmask64, cmpgt_epi8_mask(AB), u8, a.i8[i] > b.i8[i])
MASK(__mmask32, cmplt_epu16_mask(AB), u16, a.u16[i] < b.u16[i])
MASK(__mmask64, movepi8_mask(__m512i a), u8, a.u8[i] >> 7)

static inline void _mm512_storeu_si512(void *to, __m512i a) { memcpy(to, &a, sizeof a); }
static inline int64_t _mm_popcnt_u64(uint64_t bits) { return __builtin_popcountll(bits); }

#endif
