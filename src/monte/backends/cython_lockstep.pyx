"""The kernel of cython-tuned: games in lockstep (see lockstep.py), a byte each.

Games are dealt out in *strips* of 32 to four sets of generators in turn. A strip draws only on its
own set, and stops drawing when its last game has ended. So the tally is the same whether a CPU
plays one strip at a time or, with AVX-512, four. They stay in registers for all their turns.

Draws use Lemire's method on 16-bit words. The high half of word * n is a position below n; the
low half, times m, gives a position below m the same way. What then remains is below
65536 % (n * m) for exactly the words that would favour some pair. If any lane has such a word,
its whole strip, ended games too, draws again, so rejection cannot depend on how a game goes.
"""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

cdef extern from "lanes.h" nogil:
    const int STRIPS  # in a vec; a set of strips is an int, with a bit for each
    ctypedef struct vec:
        pass
    ctypedef struct Generator "four_vecs":  # SFC64 generators side by side
        vec a, b, c, counter "d"
    ctypedef struct constant:
        pass
    ctypedef struct flags:
        pass
    ctypedef struct games_set:
        pass
    constant all8(uint8_t)
    constant all16(uint16_t)
    constant all64(uint64_t)
    vec fill(constant)
    vec load(const void *)
    void store(void *, vec)
    vec xor64(vec, vec)
    vec add64(vec, vec)
    vec left64(vec, int)
    vec right64(vec, int)
    vec rotate24(vec)
    vec low16(vec, constant)
    vec high16(vec, constant)
    vec narrow(vec, vec)
    int strips_below(vec, vec, constant)
    void keep(Generator *, int strips, Generator *earlier)  # the other strips are put back
    flags greater8(vec, vec)
    vec one_more(vec, flags)
    vec one_less(vec, flags)
    vec so_much_less(vec, flags, constant)
    games_set first_games(int64_t)
    games_set top_bits(vec)
    games_set among(games_set, games_set)
    games_set without(games_set, games_set)
    int64_t count_of(games_set)
    int strips_of(games_set)
    bint lacks_a_strip(games_set)

cdef extern from * nogil:
    bint unlikely(bint)  # Cython's own hint to the compiler

cdef enum:
    STRIP = 32
    SETS = 4  # of four generators each
    MAX_CARDS = 120
    FEW_EDGES = 2  # so many edges a deck fit in registers
    MOST_REJECTED = 400  # of 65536 words; past this, a word for each draw is quicker

GAMES_AT_ONCE = STRIP * STRIPS

cdef struct Bounds:
    constant n, m, rejected

cdef struct Turn:
    bint one_word
    Bounds first, second

cdef struct Deck:
    int edge_count
    constant top
    constant edges[MAX_CARDS]
    constant steps[MAX_CARDS]

cdef struct Plan:
    int turns, target
    Deck player, dealer
    Turn turn[MAX_CARDS]

# The edges of the games in play. Cython compiles the loop for each of the two.
cdef struct FewRanks:
    vec edges[FEW_EDGES]

cdef struct ManyRanks:
    vec edges[MAX_CARDS]

ctypedef fused Hand:
    FewRanks
    ManyRanks


cdef inline vec random_words(Generator *rng) noexcept nogil:
    cdef vec words = add64(add64(rng.a, rng.b), rng.counter)
    rng.counter = add64(rng.counter, fill(all64(1)))
    rng.a = xor64(rng.b, right64(rng.b, 11))
    rng.b = add64(rng.c, left64(rng.c, 3))
    rng.c = add64(rotate24(rng.c), words)
    return words


cdef inline int split(vec some, vec more, Bounds *bounds, vec *first, vec *second) noexcept nogil:
    """Turn each word into a pair of positions. Return the strips in which a word is rejected."""
    first[0] = narrow(high16(some, bounds.n), high16(more, bounds.n))
    some, more = low16(some, bounds.n), low16(more, bounds.n)
    second[0] = narrow(high16(some, bounds.m), high16(more, bounds.m))
    return strips_below(low16(some, bounds.m), low16(more, bounds.m), bounds.rejected)


cdef inline int draw(Generator *rng, Bounds *bounds, vec *first, vec *second) noexcept nogil:
    cdef vec some = random_words(rng)
    cdef vec more = random_words(rng)
    return split(some, more, bounds, first, second)


cdef inline int edge_count(Hand *hand, Deck *deck) noexcept nogil:
    return FEW_EDGES if Hand is FewRanks else deck.edge_count


cdef inline vec deal(Hand *hand, Deck *deck, vec position) noexcept nogil:
    """Remove the card at each position, and return its level."""
    cdef vec level = fill(deck.top)
    cdef flags below
    cdef int i
    for i in range(edge_count(hand, deck)):
        below = greater8(hand.edges[i], position)
        hand.edges[i] = one_less(hand.edges[i], below)
        level = so_much_less(level, below, deck.steps[i])
    return level


cdef inline void gather(Hand *hand, Deck *deck) noexcept nogil:
    cdef int i
    for i in range(edge_count(hand, deck)):
        hand.edges[i] = fill(deck.edges[i])


cdef void play_strips(
    Hand *kind, Generator *state, Plan *plan, int64_t games, int64_t[::1] counts
) noexcept nogil:
    # `kind` is never read: its type chooses between the two compiled loops.
    cdef Generator rng = state[0]  # a local copy can live in registers
    cdef Generator turn_start, stopped
    cdef Hand player, dealer
    cdef vec first, second, unused, mine, his, won, lost
    cdef games_set live, wins, losses
    cdef int playing, rejected
    cdef Py_ssize_t turn, turns = plan.turns, target = plan.target
    cdef Turn *draws
    while games > 0:
        live = first_games(games)
        games -= STRIP * SETS
        playing, stopped = strips_of(live), rng
        gather(&player, &plan.player)
        gather(&dealer, &plan.dealer)
        won = lost = fill(all8(128 - target))  # a score's top bit comes on at the target
        turn, draws = 0, plan.turn
        while turn < turns:  # one flat loop: with an inner one for redraws, registers run out
            turn_start = rng
            rejected = draw(&rng, &draws.first, &first, &second)
            if unlikely(rejected):
                keep(&rng, rejected, &turn_start)  # the other strips will draw the same again
                continue
            if not draws.one_word:
                rejected = draw(&rng, &draws.second, &second, &unused)
                if unlikely(rejected):
                    keep(&rng, rejected, &turn_start)
                    continue
            turn, draws = turn + 1, draws + 1
            mine = deal(&player, &plan.player, first)
            his = deal(&dealer, &plan.dealer, second)
            won = one_more(won, greater8(mine, his))
            lost = one_more(lost, greater8(his, mine))
            if turn >= target:
                wins, losses = among(live, top_bits(won)), among(live, top_bits(lost))
                counts[turns + turn] += count_of(wins)
                counts[turns - turn] += count_of(losses)
                live = without(without(live, wins), losses)
                if lacks_a_strip(live):
                    if not strips_of(live):
                        break
                    keep(&rng, playing, &stopped)  # note where each strip's draws ended
                    playing, stopped = strips_of(live), rng
        counts[turns] += count_of(live)
        keep(&rng, playing, &stopped)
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


cdef Generator load_generator(uint64_t[:, ::1] state, int column) noexcept nogil:
    cdef Generator rng
    rng.a, rng.b = load(&state[0, column]), load(&state[1, column])
    rng.c, rng.counter = load(&state[2, column]), load(&state[3, column])
    return rng


def play_games(uint64_t[:, ::1] state, player, dealer, int target, int64_t games,
               int64_t[::1] counts):
    """Add the outcomes of so many games to `counts`, and advance the 16 generators in `state`."""
    cdef Generator rng
    cdef Plan plan  # on the stack, where the compiler aligns its vectors
    cdef int dealt, strip = 0, n = player.size, m = dealer.size
    plan.turns, plan.target = min(n, m), target
    set_deck(&plan.player, player)
    set_deck(&plan.dealer, dealer)
    for dealt in range(plan.turns):
        plan.turn[dealt].one_word = 65536 % (n * m) <= MOST_REJECTED
        set_bounds(&plan.turn[dealt].first, n, m if plan.turn[dealt].one_word else 1)
        set_bounds(&plan.turn[dealt].second, m, 1)
        n, m = n - 1, m - 1
    with nogil:
        while strip < SETS:
            rng = load_generator(state, 4 * strip)
            if max(plan.player.edge_count, plan.dealer.edge_count) <= FEW_EDGES:
                play_strips(<FewRanks *>NULL, &rng, &plan, games - STRIP * strip, counts)
            else:
                play_strips(<ManyRanks *>NULL, &rng, &plan, games - STRIP * strip, counts)
            store(&state[0, 4 * strip], rng.a)
            store(&state[1, 4 * strip], rng.b)
            store(&state[2, 4 * strip], rng.c)
            store(&state[3, 4 * strip], rng.counter)
            strip += STRIPS


def random_bits(uint64_t[:, ::1] state, int64_t steps, uint64_t[::1] folded):
    """Only run one vec of generators, folding their output by exclusive or: our time's floor."""
    cdef Generator rng = load_generator(state, 0)
    cdef vec total = fill(all64(0))
    for _ in range(steps):
        total = xor64(total, random_words(&rng))
    store(&folded[0], total)


def split_words(uint16_t[:, ::1] words, int n, int m, uint8_t[:, ::1] positions):
    """`split` on two vecs of chosen words, so that tests can enumerate it."""
    cdef Bounds bounds
    cdef vec first, second
    set_bounds(&bounds, n, m)
    rejected = split(load(&words[0, 0]), load(&words[1, 0]), &bounds, &first, &second)
    store(&positions[0, 0], first)
    store(&positions[1, 0], second)
    return rejected
