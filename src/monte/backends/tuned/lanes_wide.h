/* The rest of lanes.h for AVX-512, where a comparison gives a bit for each byte, in a mask
 * register. lanes_strip.h says what each of these means. */

typedef struct { __mmask64 part[PARTS]; } flags;
typedef struct { uint64_t part[PARTS]; } games_set;

#define WIDE(type, signature, each) \
    static inline type signature { type r; EACH(PARTS) r.part[i] = each; return r; }

WIDE(flags, greater8(vec a, vec b), _mm512_cmpgt_epi8_mask(A, B))
WIDE(vec, so_much_less(vec a, flags b, constant x), _mm512_mask_sub_epi8(A, B, A, x))
WIDE(vec, one_less(vec a, flags b), _mm512_mask_sub_epi8(A, B, A, all8(1)))
WIDE(vec, one_more(vec a, flags b), _mm512_mask_add_epi8(A, B, A, all8(1)))
WIDE(vec, rotate24(vec a), _mm512_rol_epi64(A, 24))

/* Not every CPU with AVX-512 can look up bytes, but all can words: the even lanes, then the odd. */
#define CAN_LOOK_UP 1
typedef union { __m512i half[2]; uint16_t words[64]; } table;
static inline table table_of(const uint8_t *bytes) {
    table t;
    EACH(64) t.words[i] = bytes[i] * 0x0101;
    return t;
}
#define WORDS_AT(places) _mm512_permutex2var_epi16(t->half[0], places, t->half[1])
WIDE(vec, look_up(const table *t, vec a),
     _mm512_mask_blend_epi8(0xAAAAAAAAAAAAAAAAu, WORDS_AT(A), WORDS_AT(_mm512_srli_epi64(A, 8))))

/* Left alone, gcc would combine these sets in mask registers, which keeps the vector units busy. */
static inline uint64_t as_integer(uint64_t mask) {
#ifdef __GNUC__
    __asm__("" : "+r"(mask));
#endif
    return mask;
}

WIDE(games_set, top_bits(vec a), as_integer(_mm512_movepi8_mask(A)))
WIDE(games_set, among(games_set a, games_set b), A & B)
WIDE(games_set, without(games_set a, games_set b), A & ~B)
WIDE(games_set, first_games(int64_t count),
     count >= 64 * (i + 1) ? UINT64_MAX : count > 64 * i ? (1ull << (count - 64 * i)) - 1 : 0)

static inline int64_t count_of(games_set a) {
    return _mm_popcnt_u64(a.part[0]) + _mm_popcnt_u64(a.part[1]);
}

static inline int strips_of(games_set a) {
    int strips = 0;
    EACH(PARTS) strips |= (((uint32_t)A != 0) | (A >> 32 != 0) << 1) << 2 * i;
    return strips;
}

static inline int lacks_a_strip(games_set a) {
    uint64_t borrows = 0; /* taking 1 from a half of zero, and only then, turns its top bit on */
    EACH(PARTS) borrows |= (A - 0x100000001u) & ~A;
    return (borrows & 0x8000000080000000u) != 0;
}

WIDE(vec, choose(int strips, vec a, vec b),
     _mm512_mask_blend_epi64((strips >> 2 * i & 1) * 0x0F | (strips >> 2 * i & 2) * 0x78, B, A))

static inline int strips_below(vec a, vec b, constant limit) {
    EACH(PARTS) A = _mm512_min_epu16(A, B);
    if (!_mm512_cmplt_epu16_mask(_mm512_min_epu16(a.part[0], a.part[1]), limit)) return 0;
    int strips = 0;
    EACH(PARTS) {
        const uint32_t words = _mm512_cmplt_epu16_mask(A, limit);
        strips |= (((uint16_t)words != 0) | (words >> 16 != 0) << 1) << 2 * i;
    }
    return strips;
}
