"""What every backend must do. The `backend` fixture runs each test on all of them."""

import random
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from cases import GAMES, PUZZLE, assert_fits
from running import in_background, posix_only, press_ctrl_c, wait_until

import monte
from monte import Game, Simulator
from monte.backends.base import scaled_to
from monte.checking.significance import difference, spread


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@pytest.mark.heavy
def test_run_and_play_fit_the_exact_odds(backend, game):
    simulator = backend(game, 1)
    games = scaled_to(game, min(backend.chunk_games, 300_000))
    ran = simulator.run(games)
    played = Simulator.run(simulator, 1000)
    assert ran.games == games
    assert len(ran.wins_by_turn) == game.turns
    assert_fits(ran, game)
    assert_fits(played, game)
    assert difference(ran, played, monte.solve(game)) > 1e-6


def test_keeps_its_arguments_and_returns_plain_numbers(backend):
    simulator = backend(PUZZLE, 7)
    tally = simulator.run(np.int64(50))
    assert simulator.game == PUZZLE
    assert simulator.seed == 7
    assert {
        type(count) for count in (simulator.play(), tally.draws, *tally.wins_by_turn)
    } == {int}


def test_plays_exactly_the_games_asked(backend):
    edges = [2**power + step for power in (5, 9, 11, 16, 19) for step in (-1, 0, 1)]
    # It has draws too, which a partial tile could pad.
    simulator = backend(Game("1 2 3", "1 2 3", 2), 1)
    for games in [0, 1, *(n for n in edges if n <= 4 * backend.chunk_games)]:
        assert simulator.run(games).games == games


def test_one_seed_gives_one_stream_that_goes_on(backend):
    def history(simulator):
        return (
            simulator.run(999),
            [simulator.play() for _ in range(30)],
            simulator.run(999),
        )

    first = history(backend(PUZZLE, 5))
    assert first == history(backend(PUZZLE, 5))
    assert first[0] != first[2]


def test_every_bit_of_the_seed_counts(backend):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        seeds = [0, 1, 2**31, 2**32, 2**63, 2**64 - 1]
        assert len({backend(PUZZLE, seed).run(2000) for seed in seeds}) == len(seeds)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda backend: backend(PUZZLE, -1), "seed.*-1"),
        (lambda backend: backend(PUZZLE, 2**64), "seed.*18446744073709551616"),
        (lambda backend: backend("red", 1), "game.*red"),
        (lambda backend: backend(PUZZLE, 1).run(-1), "games.*-1"),
        (lambda backend: backend(PUZZLE, 1).run(1e3), "games.*1000.0"),
    ],
)
def test_bad_arguments(backend, call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(backend)


def test_no_global_generator_is_read_or_changed(backend):
    tallies = []
    for seed in (1, 2):
        random.seed(seed)
        np.random.seed(seed)
        tallies.append(backend(PUZZLE, 3).run(500))
        assert random.random() == random.Random(seed).random()
        assert np.random.random() == np.random.RandomState(seed).random()
    assert tallies[0] == tallies[1]


@pytest.mark.parametrize("name", ["numba", "numba-tuned"])
@pytest.mark.heavy
def test_numbas_own_generator_is_left_alone(need, name):
    simulator = need(name)(PUZZLE, 1)
    import numba

    seed = numba.njit(lambda: np.random.seed(4))
    draw = numba.njit(lambda: np.random.random())
    seed()
    simulator.run(100)
    assert draw() == np.random.RandomState(4).random()


def test_simulators_do_not_disturb_each_other(backend):
    alone = backend(PUZZLE, 1)
    mixed = backend(PUZZLE, 1)
    other = backend(PUZZLE, 2)
    for _ in range(3):
        other.run(100)
        assert mixed.run(300) == alone.run(300)


def test_batches_vary_as_chance_says(backend):
    simulator = backend(PUZZLE, 1)
    found = spread([simulator.run(600) for _ in range(40)], monte.solve(PUZZLE))
    assert found.detail
    assert found.p_value > 1e-4, found.detail


def test_the_games_decks_are_not_changed(backend):
    """A Game holds tuples, which nothing could change, so this one is given lists."""
    game = Game([3, 1, 2, 5, 4], [3, 1, 2, 5, 4], 2)
    vars(game).update(player=[3, 1, 2, 5, 4], dealer=[4, 5, 2, 1, 3])
    simulator = backend(game, 1)
    simulator.run(100)
    simulator.play()
    assert game.player == [3, 1, 2, 5, 4]
    assert game.dealer == [4, 5, 2, 1, 3]


def test_concurrent_callers(backend):
    def tally(seed):
        return backend(PUZZLE, seed).run(backend.chunk_games // 2)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tally, range(4))) == list(map(tally, range(4)))


@pytest.mark.parametrize("name", ["cython-tuned", "numba-tuned"])
@pytest.mark.heavy
def test_counts_past_32_bits(need, name):
    games = 2**32 + 33
    assert need(name)(Game([2], [1], 1), 1).run(games).wins_by_turn == (games,)


@posix_only
@pytest.mark.parametrize("name", monte.backend_names())
@pytest.mark.heavy
def test_ctrl_c_ends_a_run(need, name):
    need(name)
    script = (
        "import monte; game = monte.Game('red', 'blue');"
        f"s = monte.load_backend({name!r})(game, 1); s.run(1);"
        "print(flush=True); s.run(10**15)"
    )
    with in_background("-c", script) as process:
        process.stdout.readline()
        before = psutil.Process(process.pid).cpu_times().user
        wait_until(process, lambda it: it.cpu_times().user > before + 0.05)
        assert "KeyboardInterrupt" in press_ctrl_c(process)[1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cython-tuned", "numba-tuned"])
@pytest.mark.parametrize("title", ["red v blue", "red v red", "full packs"])
def test_ten_billion_games(need, name, title):
    tally = monte.simulate(GAMES[title], 10**10, need(name), seed=1, workers=2)
    assert tally.games == 10**10
    assert_fits(tally, GAMES[title])
