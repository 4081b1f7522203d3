"""The decks of lockstep dealing, and python-tuned's choice between its two loops."""

import random
from itertools import product

import pytest
from cases import GAMES, PUZZLE, assert_fits
from hypothesis import given
from hypothesis import strategies as st

from monte import Game
from monte.backends.base import tally_of
from monte.backends.tuned import python_tuned
from monte.backends.tuned.lockstep import sorted_decks
from monte.backends.tuned.python_lockstep import play_games

decks = st.lists(st.integers(0, 12), min_size=1, max_size=10)


def level_of_each_card(deck):
    ends = [*deck.edges, deck.size]
    levels = []
    for level, end in zip(deck.levels, ends, strict=True):
        levels += [level] * (end - len(levels))
    return levels


@given(decks, decks, st.sampled_from(["nobody", "dealer"]))
def test_levels_give_every_pair_of_cards_its_own_winner(player, dealer, ties):
    my_deck, his_deck = sorted_decks(Game(player, dealer, 1, ties))
    mine = zip(sorted(player), level_of_each_card(my_deck), strict=True)
    his = zip(sorted(dealer), level_of_each_card(his_deck), strict=True)
    for (my_rank, my_level), (his_rank, his_level) in product(mine, his):
        dealer_scores = his_rank > my_rank or (his_rank == my_rank and ties == "dealer")
        assert (my_level > his_level) == (my_rank > his_rank)
        assert (his_level > my_level) == dealer_scores


def test_ranks_with_no_opposing_card_between_them_need_no_edge():
    red, blue = sorted_decks(PUZZLE)
    assert list(red.edges) == [8]
    assert list(blue.edges) == [4]


@pytest.mark.parametrize("name", GAMES)
def test_big_integers_play_every_game_at_its_exact_odds(name):
    game = GAMES[name]
    counts = play_games(random.Random(1), *sorted_decks(game), game.target, 4000)
    assert sum(counts) == 4000
    assert_fits(tally_of(counts), game)


@pytest.mark.parametrize(
    ("name", "games", "batches"),
    [
        ("puzzle", 1, []),
        ("puzzle", 100, [100]),
        ("puzzle", 2**13 + 1, [2**13, 1]),
        ("240 levels", 100, []),
    ],
)
def test_lockstep_is_used_where_it_pays(monkeypatch, name, games, batches):
    sizes = []

    def recording(*arguments):
        sizes.append(arguments[-1])
        return play_games(*arguments)

    monkeypatch.setattr(python_tuned, "play_games", recording)
    game = GAMES.get(name, PUZZLE)
    assert python_tuned.PythonTuned(game, 1).run(games).games == games
    assert sizes == batches


def test_a_subclass_that_has_its_own_play_is_run_by_it():
    class AlwaysWins(python_tuned.PythonTuned):
        def play(self):
            return 5

    assert AlwaysWins(PUZZLE, 1).run(1000).wins == 1000


@given(decks, decks, st.sampled_from(["nobody", "dealer"]))
def test_every_edge_is_of_one_step_or_two(player, dealer, ties):
    for deck in sorted_decks(Game(player, dealer, 1, ties)):
        assert sorted(deck.edges_of(1) + deck.edges_of(2)) == list(deck.edges)
