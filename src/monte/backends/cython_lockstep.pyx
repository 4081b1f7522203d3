"""The kernel of cython-tuned: games in lockstep (see lockstep.py), a byte each.

Games are dealt out in *strips* of 32 to four sets of generators in turn. A strip draws only on its
own set, and stops drawing when its last game has ended. So the tally is the same whether a CPU
plays one strip at a time or, with AVX-512, four. They stay in registers for all their turns.

Draws use Lemire's method on 16-bit words. The high half of word * n is a position below n; the
low half, times m, gives a position below m the same way. What then remains is below
65536 % (n * m) for exactly the words that would favour some pair. If any lane has such a word,
its whole strip, ended games too, draws again, so rejection cannot depend on how a game goes.

With many ranks and few turns, the dealt cards are fewer than the edges, so they are kept instead.
A position among the cards left moves up one for each dealt card at or below it, latest first.
That is its place in the full sorted deck, and the very card that the edges would give.
"""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

cdef extern from "lanes.h" nogil:
    const int STRIPS  # in a vec; a set of strips is an int, with a bit for each
    const bint CAN_LOOK_UP  # whether look_up is quick here
    ctypedef struct vec:
        pass
    ctypedef struct Generator "four_vecs":  # SFC64 generators side by side
        vec a, b, c, counter "d"
    ctypedef struct constant:
        pass
    ctypedef struct table:  # of 64 bytes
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
    table table_of(const uint8_t *)
    vec look_up(const table *, vec)
    int strips_below(vec, vec, constant)
    void keep(Generator *, int strips, Generator *earlier)  # the other strips are put back
    flags greater8(vec, vec)
    vec minus8(vec, constant)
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
    TABLE = 64
    FEW_EDGES = 2  # so many edges a deck fit in registers
    MOST_REJECTED = 400  # of 65536 words; past this, a word for each draw is quicker

GAMES_AT_ONCE = STRIP * STRIPS

cdef struct Turn:
    bint one_word
    constant n, m
    constant first_rejected, rejected  # what remains of a word must not be below these

cdef struct Deck:
    int edge_count
    constant top
    table levels  # of its cards, in order
    constant edges[MAX_CARDS]
    constant steps[MAX_CARDS]

cdef struct Plan:
    int turns, target
    Deck player, dealer
    Turn turn[MAX_CARDS]

# What is left of a deck in the games in play. Cython compiles the loop for each of the three.
cdef struct FewRanks:
    vec edges[FEW_EDGES]

cdef struct ManyRanks:
    vec edges[MAX_CARDS]

cdef struct FewTurns:
    vec under[TABLE]  # the position just under each dealt card

ctypedef fused Hand:
    FewRanks
    ManyRanks
    FewTurns


cdef inline vec random_words(Generator *rng) noexcept nogil:
    cdef vec words = add64(add64(rng.a, rng.b), rng.counter)
    rng.counter = add64(rng.counter, fill(all64(1)))
    rng.a = xor64(rng.b, right64(rng.b, 11))
    rng.b = add64(rng.c, left64(rng.c, 3))
    rng.c = add64(rotate24(rng.c), words)
    return words


cdef inline vec take(vec *some, vec *more, constant n) noexcept nogil:
    """A position below n from each word. What remains of the word takes its place."""
    cdef vec positions = narrow(high16(some[0], n), high16(more[0], n))
    some[0], more[0] = low16(some[0], n), low16(more[0], n)
    return positions


cdef inline int edge_count(Hand *hand, Deck *deck) noexcept nogil:
    return FEW_EDGES if Hand is FewRanks else deck.edge_count


cdef inline void gather(Hand *hand, Deck *deck) noexcept nogil:
    cdef int i
    if Hand is not FewTurns:
        for i in range(edge_count(hand, deck)):
            hand.edges[i] = fill(deck.edges[i])


cdef inline vec deal(Hand *hand, Deck *deck, vec position) noexcept nogil:
    """Remove the card at each position, and return its level."""
    cdef vec level = fill(deck.top)
    cdef flags below
    cdef int i
    if Hand is FewTurns:
        level = look_up(&deck.levels, position)
    else:
        for i in range(edge_count(hand, deck)):
            below = greater8(hand.edges[i], position)
            hand.edges[i] = one_less(hand.edges[i], below)
            level = so_much_less(level, below, deck.steps[i])
    return level


cdef void play_strips(
    Hand *kind, Generator *state, Plan *plan, int64_t games, int64_t[::1] counts
) noexcept nogil:
    # `kind` is never read: its type chooses between the compiled loops.
    cdef Generator rng = state[0]  # a local copy can live in registers
    cdef Generator turn_start
    cdef Hand player, dealer
    cdef vec some, more, first, second, mine, his, won, lost
    cdef games_set live, wins, losses
    cdef int playing, rejected
    cdef Py_ssize_t turn, earlier, turns = plan.turns, target = plan.target
    cdef Turn *draws
    while games > 0:
        live = first_games(games)
        games -= STRIP * SETS
        playing = strips_of(live)
        gather(&player, &plan.player)
        gather(&dealer, &plan.dealer)
        won = lost = fill(all8(128 - target))  # a score's top bit comes on at the target
        turn, draws = 0, plan.turn
        while turn < turns:  # one flat loop: with an inner one for redraws, registers run out
            turn_start = rng
            some = random_words(&rng)
            more = random_words(&rng)
            first = take(&some, &more, draws.n)
            if not draws.one_word:
                rejected = playing & strips_below(some, more, draws.first_rejected)
                if unlikely(rejected):
                    keep(&rng, rejected, &turn_start)  # the other strips will draw the same again
                    continue
                some = random_words(&rng)
                more = random_words(&rng)
            second = take(&some, &more, draws.m)
            rejected = playing & strips_below(some, more, draws.rejected)
            if unlikely(rejected):
                keep(&rng, rejected, &turn_start)
                continue
            if unlikely(STRIPS > 1 and playing != (1 << STRIPS) - 1):
                keep(&rng, playing, &turn_start)  # a strip that has ended draws no more
            if Hand is FewTurns:  # both decks in one loop, as each step waits for the last
                player.under[turn] = minus8(first, all8(1))
                dealer.under[turn] = minus8(second, all8(1))
                for earlier in reversed(range(turn)):
                    first = one_more(first, greater8(first, player.under[earlier]))
                    second = one_more(second, greater8(second, dealer.under[earlier]))
            mine = deal(&player, &plan.player, first)
            his = deal(&dealer, &plan.dealer, second)
            turn, draws = turn + 1, draws + 1
            won = one_more(won, greater8(mine, his))
            lost = one_more(lost, greater8(his, mine))
            if turn >= target:
                wins, losses = among(live, top_bits(won)), among(live, top_bits(lost))
                counts[turns + turn] += count_of(wins)
                counts[turns - turn] += count_of(losses)
                live = without(without(live, wins), losses)
                if lacks_a_strip(live):
                    playing = strips_of(live)
                    if not playing:
                        break
        counts[turns] += count_of(live)
    state[0] = rng


cdef void set_turn(Turn *turn, int n, int m, bint one_word) noexcept:
    turn.one_word, turn.n, turn.m = one_word, all16(n), all16(m)
    turn.first_rejected = all16(65536 % n)
    turn.rejected = all16(65536 % (n * m if one_word else m))


cdef int set_deck(Deck *deck, described) except -1:
    cdef int i, edge, place
    cdef uint8_t step
    cdef uint8_t levels[MAX_CARDS]
    deck.edge_count = len(described.edges)
    deck.top = all8(described.top ^ 128)  # the comparison is signed
    memset(levels, described.top ^ 128, MAX_CARDS)
    for i in range(max(deck.edge_count, FEW_EDGES)):  # nothing lies below an edge of 0
        edge, step = (described.edges[i], described.steps[i]) if i < deck.edge_count else (0, 0)
        deck.edges[i], deck.steps[i] = all8(edge), all8(step)
        for place in range(edge):
            levels[place] -= step
    deck.levels = table_of(levels)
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
    cdef int edges = max(plan.player.edge_count, plan.dealer.edge_count)
    cdef bint few_turns = CAN_LOOK_UP and max(n, m) <= TABLE and target <= edges
    for dealt in range(plan.turns):
        set_turn(&plan.turn[dealt], n, m, one_word=65536 % (n * m) <= MOST_REJECTED)
        n, m = n - 1, m - 1
    with nogil:
        while strip < SETS:
            rng = load_generator(state, 4 * strip)
            if edges <= FEW_EDGES:
                play_strips(<FewRanks *>NULL, &rng, &plan, games - STRIP * strip, counts)
            elif few_turns:
                play_strips(<FewTurns *>NULL, &rng, &plan, games - STRIP * strip, counts)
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
    """A turn's draws from two vecs of chosen words, so that tests can enumerate them."""
    cdef Turn turn
    cdef vec some = load(&words[0, 0]), more = load(&words[1, 0])
    set_turn(&turn, n, m, one_word=True)
    store(&positions[0, 0], take(&some, &more, turn.n))
    if m == 1:  # as when each draw has a word of its own
        return strips_below(some, more, turn.first_rejected)
    store(&positions[1, 0], take(&some, &more, turn.m))
    return strips_below(some, more, turn.rejected)
