import dataclasses
import itertools
import math
import pickle

import numpy as np
import pytest
from scipy.stats import binomtest

from monte import Game, Tally


def test_game_is_a_value():
    game = Game("red", np.array([13, 11, 6] * 4), target=np.int64(3))
    assert {type(value) for value in (*game.dealer, game.target)} == {int}
    assert {game: 1}[pickle.loads(pickle.dumps(game))] == 1
    assert dataclasses.replace(game, target=2).target == 2
    with pytest.raises(dataclasses.FrozenInstanceError):
        game.target = 2


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"player": "green"}, ValueError, "player.*green"),
        ({"dealer": []}, ValueError, "dealer.*not 0"),
        ({"player": itertools.count()}, ValueError, "player.*121 or more"),
        ({"player": [1.5]}, TypeError, "player.*1.5"),
        ({"player": [True]}, TypeError, "player.*True"),
        ({"player": None}, TypeError, "player.*None"),
        ({"player": {14: 4}}, TypeError, "player.*14: 4"),
        ({"target": 0}, ValueError, "target.*not 0"),
        ({"target": 13}, ValueError, "target.*12.*not 13"),
        ({"target": 5.0}, TypeError, "target.*5.0"),
        ({"ties": "player"}, ValueError, "ties.*player"),
    ],
)
def test_bad_games_name_the_argument_and_value(arguments, error, message):
    with pytest.raises(error, match=message):
        Game(**{"player": "red", "dealer": "blue"} | arguments)


def test_tallies_add_and_compare():
    total = Tally([1, 2], [0, 3], 1) + Tally(np.array([2**40, 0]), (1, 0), 2)
    assert total == Tally((2**40 + 1, 2), (1, 3), 3)
    assert total.wins == 2**40 + 3
    assert total.losses == 4
    assert total.games == 2**40 + 10
    with pytest.raises(ValueError, match="2 and 1 turns"):
        total + Tally([1], [1], 0)


@pytest.mark.parametrize("wins", [0, 1, 30, 100])
@pytest.mark.parametrize("confidence", [0.95, 0.5])
def test_interval_is_wilsons(wins, confidence):
    tally = Tally([wins], [0], 100 - wins)
    expected = binomtest(wins, 100).proportion_ci(confidence, "wilson")
    assert tally.interval(confidence) == pytest.approx(tuple(expected))
    assert tally.std_error == pytest.approx(math.sqrt(wins * (100 - wins)) / 1000)


def test_empty_tally_has_no_rate():
    assert math.isnan(Tally([0], [0], 0).win_rate)
    assert Tally([0], [0], 0).interval() == (0, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Tally([-1], [0], 0), "wins_by_turn.*-1"),
        (lambda: Tally([0], [0.5], 0), "losses_by_turn.*0.5"),
        (lambda: Tally([0], [0], -1), "draws.*-1"),
        (lambda: Tally([0], [0, 0], 0), "1 and 2"),
        (lambda: Tally([1], [0], 0).interval(95), "confidence.*95"),
    ],
)
def test_bad_tallies(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_tallies_sum():
    assert sum([Tally([1], [2], 3)] * 3) == Tally([3], [6], 9)
    with pytest.raises(TypeError):
        sum([Tally([1], [2], 3)], 1)
