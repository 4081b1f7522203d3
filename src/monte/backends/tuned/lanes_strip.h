/* The rest of lanes.h where a vec is one strip. A comparison gives -1 or 0 in each byte. */

typedef vec flags;
typedef uint32_t games_set; /* a bit for each byte */

OPERATION(greater8(vec a, vec b), X86(cmpgt_epi8)(A, B), vcgtq_s8(I8(A), I8(B)), u8,
          -(A.i8[j] > B.i8[j]))
OPERATION(one_more(vec a, flags b), X86(sub_epi8)(A, B), vsubq_u8(A, B), u8, A.u8[j] - B.u8[j])
OPERATION(one_less(vec a, flags b), X86(add_epi8)(A, B), vaddq_u8(A, B), u8, A.u8[j] + B.u8[j])
OPERATION(so_much_less(vec a, flags b, constant x), X86(sub_epi8)(A, BITS(and)(B, x)),
          vsubq_u8(A, vandq_u8(B, x)), u8, A.u8[j] - (B.u8[j] & x.u8[j]))

/* The games whose byte has its top bit on. */
static inline games_set top_bits(vec a) {
    uint32_t bits = 0;
#if defined(X86)
    EACH(PARTS) bits |= (uint32_t)X86(movemask_epi8)(A) << (16 * i);
#elif defined(LANES_NEON) /* give each byte its own bit, and add neighbours until four are left */
    EACH(2) A = vandq_u8(vcltzq_s8(I8(A)), FROM_u64(vdupq_n_u64(0x8040201008040201u)));
    uint8x16_t sums = vpaddq_u8(a.part[0], a.part[1]);
    sums = vpaddq_u8(sums, sums);
    bits = vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
#else /* the product gathers a word's eight top bits in its highest byte */
    EACH(4) bits |= (uint32_t)((a.part[0].u64[i] & 0x8080808080808080u) * 0x2040810204081u >> 56)
                    << 8 * i;
#endif
    return bits;
}

/* The strips in which a 16-bit word of a or b is below the limit. */
static inline int strips_below(vec a, vec b, constant limit) {
#if defined(LANES_AVX2)
    const __m256i short_by = _mm256_subs_epu16(limit, _mm256_min_epu16(a.part[0], b.part[0]));
    return !_mm256_testz_si256(short_by, short_by);
#elif defined(LANES_SSE2)
    __m128i short_by = _mm_setzero_si128();
    EACH(2) short_by = _mm_or_si128(
        short_by, _mm_or_si128(_mm_subs_epu16(limit, A), _mm_subs_epu16(limit, B)));
    return _mm_movemask_epi8(_mm_cmpeq_epi8(short_by, _mm_setzero_si128())) != 0xFFFF;
#elif defined(LANES_NEON)
    EACH(2) A = FROM_u16(vminq_u16(U16(A), U16(B)));
    return vminvq_u16(vminq_u16(U16(a.part[0]), U16(a.part[1]))) < vgetq_lane_u16(U16(limit), 0);
#else
    int below = 0;
    EACH(16) below |= (a.part[0].u16[i] < limit.u16[0]) | (b.part[0].u16[i] < limit.u16[0]);
    return below;
#endif
}

/* The entry of a table of 64 bytes at each place. */
typedef struct { uint8_t bytes[64]; } table;
static inline table table_of(const uint8_t *bytes) { table t; memcpy(&t, bytes, 64); return t; }

#if defined(LANES_AVX2) /* a shuffle reads a row of 16, and two bits of the place choose the row */
#define CAN_LOOK_UP 1
#define ROW(k) _mm256_shuffle_epi8( \
    _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)t + k)), A)
#define BY_BIT(bit, off, on) _mm256_blendv_epi8(off, on, _mm256_slli_epi16(A, 7 - bit))
static inline vec look_up(const table *t, vec a) {
    EACH(1) A = BY_BIT(5, BY_BIT(4, ROW(0), ROW(1)), BY_BIT(4, ROW(2), ROW(3)));
    return a;
}
#elif defined(LANES_NEON)
#define CAN_LOOK_UP 1
static inline vec look_up(const table *t, vec a) {
    EACH(2) A = vqtbl4q_u8(vld1q_u8_x4(t->bytes), A);
    return a;
}
#else
#define CAN_LOOK_UP 0
static inline vec look_up(const table *t, vec a) {
    EACH(32) ((uint8_t *)&a)[i] = t->bytes[((uint8_t *)&a)[i]];
    return a;
}
#endif

#ifdef LANES_AVX2
static inline vec rotate24(vec a) {
    const __m256i order = _mm256_setr_epi8(5, 6, 7, 0, 1, 2, 3, 4, 13, 14, 15, 8, 9, 10, 11, 12,
                                           5, 6, 7, 0, 1, 2, 3, 4, 13, 14, 15, 8, 9, 10, 11, 12);
    a.part[0] = _mm256_shuffle_epi8(a.part[0], order);
    return a;
}
static inline int count_of(games_set games) { return _mm_popcnt_u32(games); }
#else
static inline vec rotate24(vec a) { return xor64(left64(a, 24), right64(a, 40)); }
static inline int count_of(games_set games) {
    games -= games >> 1 & 0x55555555;
    games = (games & 0x33333333) + (games >> 2 & 0x33333333);
    return ((games + (games >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
}
#endif

static inline games_set first_games(int64_t count) {
    return count >= 32 ? UINT32_MAX : (1u << count) - 1;
}
static inline games_set among(games_set a, games_set b) { return a & b; }
static inline games_set without(games_set a, games_set b) { return a & ~b; }
static inline int strips_of(games_set games) { return games != 0; }
static inline int lacks_a_strip(games_set games) { return games == 0; }

/* These strips of a, and the others of b. At least one is chosen, so here there are no others. */
static inline vec choose(int strips, vec a, vec b) { return a; }
