"""The kernel of cython-tuned: a tile of 32 games in lockstep (see lockstep.py), a byte each.

A tile stays in vector registers for all its turns, and stops when its last game has ended.

Draws use Lemire's method on 16-bit words. The high half of word * n is a position below n; the
low half, times m, gives a position below m the same way. What then remains is below
65536 % (n * m) for exactly the words that would favour some pair. If any lane has such a word,
the whole tile, ended games too, draws again, so rejection cannot depend on how a game goes.
"""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

cdef extern from "lanes.h" nogil:
    ctypedef struct vec:
        pass
    vec all8(uint8_t)
    vec all16(uint16_t)
    vec all64(uint64_t)
    vec both(vec, vec)
    vec differ(vec, vec)
    vec add8(vec, vec)
    vec sub8(vec, vec)
    vec greater8(vec, vec)  # -1 where true, 0 where false
    vec low16(vec, vec)
    vec high16(vec, vec)
    vec excess16(vec, vec)
    vec least16(vec, vec)
    vec narrow(vec, vec)
    vec rotate24(vec)
    vec add64(vec, vec)
    vec left64(vec, int)
    vec right64(vec, int)
    vec load(const uint64_t *)
    void store(uint64_t *, vec)
    bint is_zero(vec)
    uint32_t top_bits(vec)
    int count_bits(uint32_t)

cdef extern from * nogil:
    bint unlikely(bint)  # Cython's own hint to the compiler

cdef enum:
    TILE = 32
    MAX_CARDS = 120
    FEW_EDGES = 2  # so many edges a deck fit in registers
    MOST_REJECTED = 400  # of 65536 words; past this, a word for each draw is quicker

cdef struct Generator:  # four SFC64 generators side by side
    vec a, b, c, counter

cdef struct Bounds:
    vec n, m, rejected

cdef struct Turn:
    bint one_word
    Bounds first, second

cdef struct Deck:
    int edge_count
    vec top
    vec edges[MAX_CARDS]
    vec steps[MAX_CARDS]

cdef struct Plan:
    int turns, target
    Deck player, dealer
    Turn turn[MAX_CARDS]

# The edges of a tile in play. Cython compiles the loop for each of the two.
cdef struct FewRanks:
    vec edges[FEW_EDGES]

cdef struct ManyRanks:
    vec edges[MAX_CARDS]

ctypedef fused Hand:
    FewRanks
    ManyRanks


cdef inline vec random_words(Generator *rng) noexcept nogil:
    cdef vec words = add64(add64(rng.a, rng.b), rng.counter)
    rng.counter = add64(rng.counter, all64(1))
    rng.a = differ(rng.b, right64(rng.b, 11))
    rng.b = add64(rng.c, left64(rng.c, 3))
    rng.c = add64(rotate24(rng.c), words)
    return words


cdef inline bint split(vec some, vec more, Bounds *bounds, vec *first, vec *second) noexcept nogil:
    """Turn 32 words into 32 pairs of positions. False if any word is rejected."""
    first[0] = narrow(high16(some, bounds.n), high16(more, bounds.n))
    some, more = low16(some, bounds.n), low16(more, bounds.n)
    second[0] = narrow(high16(some, bounds.m), high16(more, bounds.m))
    some, more = low16(some, bounds.m), low16(more, bounds.m)
    return is_zero(excess16(bounds.rejected, least16(some, more)))


cdef inline bint draw(Generator *rng, Bounds *bounds, vec *first, vec *second) noexcept nogil:
    cdef vec some = random_words(rng)
    cdef vec more = random_words(rng)
    return split(some, more, bounds, first, second)


cdef inline int edge_count(Hand *hand, Deck *deck) noexcept nogil:
    return FEW_EDGES if Hand is FewRanks else deck.edge_count


cdef inline vec deal(Hand *hand, Deck *deck, vec position) noexcept nogil:
    """Remove the card at each position, and return its level."""
    cdef vec below, level = deck.top
    cdef int i
    for i in range(edge_count(hand, deck)):
        below = greater8(hand.edges[i], position)
        hand.edges[i] = add8(hand.edges[i], below)
        level = sub8(level, both(below, deck.steps[i]))
    return level


cdef inline void gather(Hand *hand, Deck *deck) noexcept nogil:
    cdef int i
    for i in range(edge_count(hand, deck)):
        hand.edges[i] = deck.edges[i]


cdef void play_tiles(
    Hand *kind, Generator *state, Plan *plan, int64_t games, int64_t[::1] counts
) noexcept nogil:
    # `kind` is never read: its type chooses between the two compiled loops.
    cdef Generator rng = state[0]  # a local copy can live in registers
    cdef Hand player, dealer
    cdef vec first, second, unused, mine, his, won, lost
    cdef uint32_t live, wins, losses  # a bit for each game
    cdef int turn, turns = plan.turns, target = plan.target
    cdef Turn *draws
    while games > 0:
        live = 0xFFFFFFFFU if games >= TILE else (1U << games) - 1
        games -= TILE
        gather(&player, &plan.player)
        gather(&dealer, &plan.dealer)
        won = lost = all8(128 - target)  # a score's top bit comes on at the target
        turn = 0
        while turn < turns:  # one flat loop: with an inner one for redraws, registers run out
            draws = &plan.turn[turn]
            if unlikely(not draw(&rng, &draws.first, &first, &second)):
                continue
            if not draws.one_word and unlikely(not draw(&rng, &draws.second, &second, &unused)):
                continue
            turn += 1
            mine = deal(&player, &plan.player, first)
            his = deal(&dealer, &plan.dealer, second)
            won = sub8(won, greater8(mine, his))
            lost = sub8(lost, greater8(his, mine))
            if turn >= target:
                wins, losses = live & top_bits(won), live & top_bits(lost)
                counts[turns + turn] += count_bits(wins)
                counts[turns - turn] += count_bits(losses)
                live ^= wins | losses
                if not live:
                    break
        counts[turns] += count_bits(live)
    state[0] = rng


cdef void set_bounds(Bounds *bounds, int n, int m) noexcept:
    bounds.n, bounds.m, bounds.rejected = all16(n), all16(m), all16(65536 % (n * m))


cdef int set_deck(Deck *deck, described) except -1:
    cdef int i
    deck.edge_count = len(described.edges)
    deck.top = all8(described.top ^ 128)  # the comparison is signed
    for i in range(max(deck.edge_count, FEW_EDGES)):  # nothing lies below an edge of 0
        deck.edges[i] = all8(described.edges[i] if i < deck.edge_count else 0)
        deck.steps[i] = all8(described.steps[i] if i < deck.edge_count else 0)
    return 0


cdef Generator load_generator(uint64_t[:, ::1] state) noexcept:
    cdef Generator rng
    rng.a, rng.b = load(&state[0, 0]), load(&state[1, 0])
    rng.c, rng.counter = load(&state[2, 0]), load(&state[3, 0])
    return rng


def play_games(uint64_t[:, ::1] state, player, dealer, int target, int64_t games,
               int64_t[::1] counts):
    """Add the outcomes of so many games to `counts`, and advance the generators in `state`."""
    cdef Generator rng = load_generator(state)
    cdef Plan plan  # on the stack, where the compiler aligns its vectors
    cdef int dealt, n = player.size, m = dealer.size
    plan.turns, plan.target = min(n, m), target
    set_deck(&plan.player, player)
    set_deck(&plan.dealer, dealer)
    for dealt in range(plan.turns):
        plan.turn[dealt].one_word = 65536 % (n * m) <= MOST_REJECTED
        set_bounds(&plan.turn[dealt].first, n, m if plan.turn[dealt].one_word else 1)
        set_bounds(&plan.turn[dealt].second, m, 1)
        n, m = n - 1, m - 1
    with nogil:
        if max(plan.player.edge_count, plan.dealer.edge_count) <= FEW_EDGES:
            play_tiles(<FewRanks *>NULL, &rng, &plan, games, counts)
        else:
            play_tiles(<ManyRanks *>NULL, &rng, &plan, games, counts)
    store(&state[0, 0], rng.a)
    store(&state[1, 0], rng.b)
    store(&state[2, 0], rng.c)
    store(&state[3, 0], rng.counter)


def random_bits(uint64_t[:, ::1] state, int64_t steps, uint64_t[::1] folded):
    """Only run the generators, folding their output by exclusive or: the floor on our time."""
    cdef Generator rng = load_generator(state)
    cdef vec total = all64(0)
    for _ in range(steps):
        total = differ(total, random_words(&rng))
    store(&folded[0], total)


def split_words(uint64_t[::1] words, int n, int m, uint64_t[:, ::1] positions):
    """`split` on 32 chosen 16-bit words, so that tests can enumerate it."""
    cdef Bounds bounds
    cdef vec first, second
    set_bounds(&bounds, n, m)
    accepted = split(load(&words[0]), load(&words[4]), &bounds, &first, &second)
    store(&positions[0, 0], first)
    store(&positions[1, 0], second)
    return accepted
