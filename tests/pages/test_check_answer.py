"""What `monte check` says, and the help that it offers to a backend's author."""

import json
import math
import re

import faults
import numpy as np
import pytest
from cases import PUZZLE
from running import unwrapped

import monte
from monte.checking.corner_cases import GAMES
from monte.checking.one_backend import BackendCheck, BackendTests, Error
from monte.display import terminal
from monte.pages import check as page
from monte.stats.counts import FALSE_ALARM


class InAnArray(faults.FromOdds):
    def __init__(self, game, seed):
        np.array(game.player, np.int64)
        super().__init__(game, seed)


class AlsoIgnoresTies(InAnArray):
    def __init__(self, game, seed):
        super().__init__(monte.Game(game.player, game.dealer, game.target), seed)


class NeverStarts(monte.Simulator):
    def play(self):
        raise TypeError("first line\n\x1b[1msecond\x1b[0m line\x1b[2J")


def checked(backend):
    odds = {title: monte.solve(game) for title, game in GAMES.items()}
    result = BackendCheck("mine", FALSE_ALARM)
    return BackendTests(backend, 100, 1, odds, result).run_all()


def shown(*checks):
    return terminal.render(page.sections(list(checks), seed=1, repeats=True))


def test_each_win_rate_stands_beside_the_exact_one_with_its_standard_error():
    tally = monte.Tally([0] * 11 + [14_000_000], [0] * 11 + [6_000_000], 0)
    check = BackendCheck("python-tuned", FALSE_ALARM, {("puzzle", "run"): tally})
    text = shown(check)
    assert "is 1274/1815, or 70.193%" in text
    assert "games  win rate  std. error  detectable bias  verdict" in text
    assert re.search(r"20,000,000 +70\.000% +0\.010 pp +0\.0\d\d pp +agrees", text)

    data = page.as_data([check], 1, {})
    exact = data["exact_win_rate"]
    [backend] = data["backends"]
    assert exact == 1274 / 1815
    assert backend["win_rate"] == {"run": 0.7, "play": None}
    assert backend["std_error"]["run"] == math.sqrt(exact * (1 - exact) / 20_000_000)


def test_a_backend_that_raises_and_is_biased_is_told_both():
    check = checked(AlsoIgnoresTies)
    text = unwrapped(shown(check))
    assert "Failed: mine raised and disagrees." in text
    assert "huge and negative ranks, run() and play(): OverflowError" in text
    assert "monte.small_ranks(game)" in text
    assert "ties to the dealer, run(): draws" in text
    assert page.as_data([check], 1, {})["backends"][0]["failure"] == "raised"


def test_an_error_keeps_its_line_breaks_and_is_printed_once():
    text = shown(checked(NeverStarts))
    assert text.count("\n    TypeError: first line\n    second line\\x1b[2J\n") == 1
    assert "\x1b" not in text
    assert "small_ranks" not in text, "it raises on small ranks too"


def test_a_crash_is_named():
    check = BackendCheck("mine", FALSE_ALARM, errors=[Error("crashed", "it crashed")])
    text = shown(check)
    assert "\n- it crashed\n" in text
    assert "Failed: mine crashed." in text


def test_small_ranks_give_the_same_game_in_bytes():
    game = GAMES["huge and negative ranks"]
    decks = [np.array(deck, np.uint8).tolist() for deck in monte.small_ranks(game)]
    assert monte.solve(monte.Game(*decks, game.target)) == monte.solve(game)
    with pytest.raises(TypeError, match="Game"):
        monte.small_ranks(PUZZLE.player)


def test_a_tally_of_an_array_holds_plain_numbers():
    tally = monte.tally_of(np.arange(1, 6))
    assert tally == monte.Tally([4, 5], [2, 1], 3)
    assert json.dumps(tally.games) == "15"


@pytest.mark.parametrize(
    ("counts", "error"),
    [
        ([1], ValueError),
        ([1, 2, 3, 4], ValueError),
        ([1, -2, 3], ValueError),
        (np.zeros(3), TypeError),
    ],
)
def test_bad_counts_are_refused(counts, error):
    with pytest.raises(error, match="counts must"):
        monte.tally_of(counts)
