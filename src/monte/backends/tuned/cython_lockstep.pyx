"""The kernel of cython-tuned, as strips.py explains it. numba_tuned.py is its twin."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from monte.backends.tuned import strips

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
    vec choose(int strips, vec, vec)
    flags greater8(vec, vec)
    vec minus8(vec, vec)
    vec add8(vec, vec)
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
    ROW = 128
    TABLE = 64
    FEW_EDGES = 2

cdef int TWO_RANKS = strips.TWO_RANKS, FEW_RANKS = strips.FEW_RANKS, FEW_TURNS = strips.FEW_TURNS

GAMES_AT_ONCE, LOOKS_UP = STRIP * STRIPS, CAN_LOOK_UP

cdef struct Draws:
    constant n, m, bound, limit, second_limit
    bint two_words

cdef struct Deck:
    constant top
    table levels  # of its cards, in order
    constant edges[ROW]
    constant steps[FEW_EDGES]

cdef struct Plan:
    int turns, target, edge_count, doubled
    Deck player, dealer
    Draws draws[MAX_CARDS]

# What is left of a deck in the games in play. Cython compiles the loop for each of the four.
cdef struct TwoRanks:
    vec edges[1]

cdef struct FewRanks:
    vec edges[FEW_EDGES]

cdef struct ManyRanks:
    vec edges[ROW]

cdef struct FewTurns:
    vec under[TABLE]  # the position just under each dealt card

ctypedef fused Hand:
    TwoRanks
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


cdef inline Generator chosen(int which, Generator x, Generator y) noexcept nogil:
    x.a, x.b = choose(which, x.a, y.a), choose(which, x.b, y.b)
    x.c, x.counter = choose(which, x.c, y.c), choose(which, x.counter, y.counter)
    return x


cdef inline void fair_words(
    Generator *rng, constant bound, constant limit, vec *some, vec *more
) noexcept nogil:
    """A word for each game, in two vectors. None of them favours a number below the bound."""
    cdef Generator ahead
    some[0] = random_words(rng)
    more[0] = random_words(rng)
    cdef int rejected = strips_below(low16(some[0], bound), low16(more[0], bound), limit)
    while unlikely(rejected):
        ahead = rng[0]
        some[0] = choose(rejected, random_words(&ahead), some[0])
        more[0] = choose(rejected, random_words(&ahead), more[0])
        rng[0] = chosen(rejected, ahead, rng[0])
        rejected = strips_below(low16(some[0], bound), low16(more[0], bound), limit)


cdef inline void draw(Generator *rng, Draws *draws, vec *first, vec *second) noexcept nogil:
    """A position in each deck, for each game."""
    cdef vec some, more
    fair_words(rng, draws.bound, draws.limit, &some, &more)
    first[0] = narrow(high16(some, draws.n), high16(more, draws.n))
    if draws.two_words:
        fair_words(rng, draws.m, draws.second_limit, &some, &more)
    else:
        some, more = low16(some, draws.n), low16(more, draws.n)
    second[0] = narrow(high16(some, draws.m), high16(more, draws.m))


cdef inline int edge_count(Hand *hand, Plan *plan) noexcept nogil:
    if Hand is TwoRanks:
        return 1
    elif Hand is FewRanks:
        return FEW_EDGES
    else:
        return plan.edge_count


cdef inline void gather(Hand *hand, Deck *deck, Plan *plan) noexcept nogil:
    cdef int i
    if Hand is not FewTurns:
        for i in range(edge_count(hand, plan)):
            hand.edges[i] = fill(deck.edges[i])


cdef inline flags remove(vec *edge, vec position) noexcept nogil:
    """Move an edge down wherever the position is below it, and say where that is."""
    cdef flags below = greater8(edge[0], position)
    edge[0] = one_less(edge[0], below)
    return below


cdef inline vec deal(Hand *hand, Deck *deck, Plan *plan, vec position) noexcept nogil:
    """Remove the card at each position, and return its level."""
    cdef vec level = fill(deck.top)
    cdef int i
    if Hand is FewTurns:
        level = look_up(&deck.levels, position)
    else:
        for i in range(edge_count(hand, plan)):
            level = so_much_less(level, remove(&hand.edges[i], position), deck.steps[i])
    return level


cdef inline void count_above(
    vec *mine, vec *his, vec *player, vec *dealer, Py_ssize_t edges, vec first, vec second
) noexcept nogil:
    """Remove both cards from so many edges, and count those that are above each."""
    cdef Py_ssize_t i
    for _ in range(edges // 2):  # two at a time, as gcc would not unroll it
        for i in range(2):
            mine[0] = one_more(mine[0], remove(&player[i], first))
            his[0] = one_more(his[0], remove(&dealer[i], second))
        player += 2
        dealer += 2
    if edges % 2:
        mine[0] = one_more(mine[0], remove(player, first))
        his[0] = one_more(his[0], remove(dealer, second))


cdef inline void play_strips(
    Hand *kind, Generator *state, Plan *plan, int64_t games, int64_t *counts
) noexcept nogil:
    # `kind` is never read: its type chooses between the compiled loops.
    cdef Generator rng, after = state[0]  # local copies can live in registers
    cdef Hand player, dealer
    cdef vec first, second, mine, his, won, lost
    cdef games_set live, wins, losses
    cdef int playing
    cdef Py_ssize_t turn, earlier, turns = plan.turns, target = plan.target, doubled = plan.doubled
    while games > 0:
        rng, live = after, first_games(games)
        playing, turn, games = strips_of(live), 0, games - STRIP * SETS
        gather(&player, &plan.player, plan)
        gather(&dealer, &plan.dealer, plan)
        won = lost = fill(all8(128 - target))  # a score's top bit comes on at the target
        while True:
            draw(&rng, &plan.draws[turn], &first, &second)
            if Hand is FewTurns:  # both decks in one loop, as each step waits for the last
                player.under[turn] = minus8(first, fill(all8(1)))
                dealer.under[turn] = minus8(second, fill(all8(1)))
                for earlier in reversed(range(turn)):
                    first = one_more(first, greater8(first, player.under[earlier]))
                    second = one_more(second, greater8(second, dealer.under[earlier]))
            if Hand is ManyRanks:
                mine = his = fill(all8(0))  # steps under the top card
                if doubled:
                    count_above(&mine, &his, player.edges, dealer.edges, doubled, first, second)
                    mine, his = add8(mine, mine), add8(his, his)
                count_above(
                    &mine, &his, &player.edges[doubled], &dealer.edges[doubled],
                    plan.edge_count - doubled, first, second,
                )
                mine, his = minus8(fill(plan.player.top), mine), minus8(fill(plan.dealer.top), his)
            else:
                mine = deal(&player, &plan.player, plan, first)
                his = deal(&dealer, &plan.dealer, plan, second)
            turn += 1
            won = one_more(won, greater8(mine, his))
            lost = one_more(lost, greater8(his, mine))
            if turn >= target:
                wins, losses = among(live, top_bits(won)), among(live, top_bits(lost))
                counts[turns + turn] += count_of(wins)
                counts[turns - turn] += count_of(losses)
                live = without(without(live, wins), losses)
                if lacks_a_strip(live) or turn == turns:
                    after, playing = chosen(playing, rng, after), strips_of(live)
                    if not playing or turn == turns:
                        break
        counts[turns] += count_of(live)
    state[0] = after


cdef void set_draws(Draws *draws, uint32_t *row) noexcept nogil:
    draws.n, draws.m, draws.bound = all16(row[0]), all16(row[1]), all16(row[2])
    draws.limit, draws.two_words, draws.second_limit = all16(row[3]), row[4], all16(row[5])


cdef void set_deck(Deck *deck, uint8_t *edges, uint8_t *levels, int count) noexcept nogil:
    cdef int i
    deck.top, deck.levels = all8(levels[ROW - 1]), table_of(levels)
    for i in range(max(count, FEW_EDGES)):
        deck.edges[i] = all8(edges[i])
    for i in range(FEW_EDGES):
        deck.steps[i] = all8(levels[edges[i]] - levels[edges[i] - 1] if edges[i] else 0)


cdef Generator load_generator(uint64_t[:, ::1] state, int column) noexcept nogil:
    cdef Generator rng
    rng.a, rng.b = load(&state[0, column]), load(&state[1, column])
    rng.c, rng.counter = load(&state[2, column]), load(&state[3, column])
    return rng


cdef void store_generator(uint64_t[:, ::1] state, int column, Generator rng) noexcept nogil:
    store(&state[0, column], rng.a)
    store(&state[1, column], rng.b)
    store(&state[2, column], rng.c)
    store(&state[3, column], rng.counter)


cdef class Table:
    """It takes hold of its arrays once, since that costs as much as a thousand games."""

    cdef uint64_t[:, ::1] state
    cdef uint32_t[:, ::1] draws
    cdef uint8_t[:, :, ::1] decks
    cdef int kind, edge_count, doubled, target

    def __init__(self, state, kind, plan):
        self.state, self.kind = state, kind
        self.draws, self.decks, self.edge_count, self.doubled, self.target = plan

    def play_games(self, batches):
        """How many ended each way, at index turns + outcome. It advances the 16 generators."""
        cdef Plan plan  # on the stack, where the compiler aligns its vectors
        cdef int64_t games
        cdef int64_t counts[2 * MAX_CARDS + 1]
        cdef int turn
        memset(counts, 0, sizeof(counts))
        plan.turns, plan.target = self.draws.shape[0], self.target
        plan.edge_count, plan.doubled = self.edge_count, self.doubled
        set_deck(&plan.player, &self.decks[0, 0, 0], &self.decks[0, 1, 0], self.edge_count)
        set_deck(&plan.dealer, &self.decks[1, 0, 0], &self.decks[1, 1, 0], self.edge_count)
        for turn in range(plan.turns):
            set_draws(&plan.draws[turn], &self.draws[turn, 0])
        for games in batches:
            with nogil:
                self.play_batch(&plan, games, counts)
        return [count for count in counts[:2 * plan.turns + 1]]

    cdef inline void play_batch(self, Plan *plan, int64_t games, int64_t *counts) noexcept nogil:
        cdef Generator rng
        cdef int strip = 0
        while strip < SETS and games > 0:
            rng = load_generator(self.state, 4 * strip)
            if self.kind == TWO_RANKS:
                play_strips(<TwoRanks *>NULL, &rng, plan, games, counts)
            elif self.kind == FEW_RANKS:
                play_strips(<FewRanks *>NULL, &rng, plan, games, counts)
            elif self.kind == FEW_TURNS:
                play_strips(<FewTurns *>NULL, &rng, plan, games, counts)
            else:
                play_strips(<ManyRanks *>NULL, &rng, plan, games, counts)
            store_generator(self.state, 4 * strip, rng)
            strip += STRIPS
            games -= STRIP * STRIPS


def random_bits(uint64_t[:, ::1] state, int64_t steps, uint64_t[::1] folded):
    """Only run one vec of generators, folding their output by exclusive or: our time's floor."""
    cdef Generator rng = load_generator(state, 0)
    cdef vec total = fill(all64(0))
    for _ in range(steps):
        total = xor64(total, random_words(&rng))
    store(&folded[0], total)


def one_turn(uint64_t[:, ::1] state, uint32_t[::1] row, uint8_t[:, ::1] positions):
    """A turn's draws from one vec of generators, so that tests can try every word."""
    cdef Generator rng = load_generator(state, 0)
    cdef Draws draws
    cdef vec first, second
    set_draws(&draws, &row[0])
    draw(&rng, &draws, &first, &second)
    store(&positions[0, 0], first)
    store(&positions[1, 0], second)
    store_generator(state, 0, rng)
