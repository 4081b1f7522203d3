"""Backends that are wrong on purpose, and one that is right by construction."""

import itertools
import os
import random
from dataclasses import replace

import numpy as np

from monte import Simulator, Tally, solve
from monte.backends.base import tally_of
from monte.backends.numpy_plain import NumpyPlain


class FromOdds(Simulator):
    """Samples the exact odds: against the rules of the race, but right, and quick."""

    def __init__(self, game, seed):
        super().__init__(game, seed)
        odds = solve(game)
        self.chances = np.array(
            [*odds.loss_by_turn[::-1], odds.draw, *odds.win_by_turn], float
        )
        self.rng = np.random.default_rng(seed)
        self.ready = []

    def play(self):
        if not self.ready:
            outcomes = self.rng.choice(len(self.chances), 500, p=self.chances)
            self.ready = (outcomes - self.game.turns).tolist()
        return self.ready.pop()

    def run(self, games):
        possible = np.flatnonzero(self.chances)
        counts = np.zeros(len(self.chances), np.int64)
        counts[possible] = self.rng.multinomial(games, self.chances[possible])
        return tally_of(counts.tolist())


class Shuffler(Simulator):
    def __init__(self, game, seed):
        super().__init__(game, seed)
        self.rng = random.Random(seed)

    def play(self):
        won = lost = 0
        hands = self.deal(sorted(self.game.player)), self.deal(sorted(self.game.dealer))
        for turn, (mine, his) in enumerate(zip(*hands, strict=False), 1):
            won += mine > his
            lost += mine < his or (mine == his and self.game.ties == "dealer")
            if self.game.target in (won, lost):
                return turn if won > lost else -turn
        return 0


class WithReplacement(Shuffler):
    def deal(self, deck):
        return self.rng.choices(deck, k=len(deck))


class SwapWithAnyCard(Shuffler):
    def deal(self, deck):
        for i, j in enumerate(self.rng.choices(range(len(deck)), k=len(deck))):
            deck[i], deck[j] = deck[j], deck[i]
        return deck


class Sattolo(Shuffler):
    def deal(self, deck):
        for i in range(len(deck) - 1, 0, -1):
            j = int(self.rng.random() * i)
            deck[i], deck[j] = deck[j], deck[i]
        return deck


class TiesToDealer(FromOdds):
    def __init__(self, game, seed):
        super().__init__(replace(game, ties="dealer"), seed)


class TiesToNobody(FromOdds):
    def __init__(self, game, seed):
        super().__init__(replace(game, ties="nobody"), seed)


class TargetOffByOne(FromOdds):
    def __init__(self, game, seed):
        super().__init__(replace(game, target=min(game.turns, game.target + 1)), seed)


class FixedSeed(FromOdds):
    def __init__(self, game, seed):
        super().__init__(game, 42)


class Unseeded(FromOdds):
    made = itertools.count()

    def __init__(self, game, seed):
        super().__init__(game, next(self.made))


class LosesTopBitOfSeed(FromOdds):
    def __init__(self, game, seed):
        super().__init__(game, seed % 2**63)


class Restarts(FromOdds):
    def run(self, games):
        return FromOdds(self.game, self.seed).run(games)


class NextSeedEachRun(FromOdds):
    """Its second batch is the next seed's first."""

    def run(self, games):
        self.seed = (self.seed + 1) % 2**64
        return FromOdds(self.game, self.seed).run(games)


class HalfAPointOff(NumpyPlain):
    """On the puzzle only, calls one game in 200 a win that was a loss."""

    def run(self, games):
        tally = super().run(games)
        if self.game.dealer[0] != 13:
            return tally
        moved = self.rng.binomial(tally.losses_by_turn, 0.005 * 1815 / 541)
        return Tally(
            tally.wins_by_turn + moved, tally.losses_by_turn - moved, tally.draws
        )


class CountsGamesTwice(FromOdds):
    def run(self, games):
        half = super().run(games // 2)
        return half + half + super().run(games % 2)


class ScalesUpLongRuns(FromOdds):
    def run(self, games):
        part = super().run(min(games, 10_000))
        return sum([part] * (games // 10_000), super().run(games % 10_000))


class TooRegular(FromOdds):
    """Spreads games evenly over the odds, from a random start."""

    def run(self, games):
        edges = np.minimum(
            games, np.floor(self.chances.cumsum() * games + self.rng.random())
        )
        return tally_of(np.diff(edges, prepend=0).astype(int).tolist())


class DropsLastBlock(FromOdds):
    def run(self, games):
        return super().run(games - games % 32)


class PlayIsATurnLate(FromOdds):
    def play(self):
        outcome = super().play()
        return outcome + 1 if 0 < outcome < self.game.turns else outcome


class PlayReturnsText(FromOdds):
    def play(self):
        return "win"


class SharesItsGenerator(FromOdds):
    releases_gil = True

    def __init__(self, game, seed):
        super().__init__(game, seed)
        SharesItsGenerator.latest = self.rng

    def run(self, games):
        self.rng = SharesItsGenerator.latest
        return super().run(games)


class RanksAsFloats(FromOdds):
    def __init__(self, game, seed):
        player, dealer = (
            [int(float(rank)) for rank in deck] for deck in (game.player, game.dealer)
        )
        super().__init__(replace(game, player=player, dealer=dealer), seed)


class TargetUpTo64(FromOdds):
    def __init__(self, game, seed):
        super().__init__(replace(game, target=min(64, game.target)), seed)


class Raises(FromOdds):
    def run(self, games):
        raise RuntimeError("no cards in /home/someone/decks/red.txt")


class Crashes(FromOdds):
    def run(self, games):
        os._exit(1)


class Chatty(FromOdds):
    def __init__(self, game, seed):
        print("shuffling")
        super().__init__(game, seed)


class GoesWrongLater(NumpyPlain):
    """Right when tested, then wrong in a timed call of exactly 1,000 games."""

    def run(self, games):
        tally = super().run(games)
        wrong = Tally(tally.losses_by_turn, tally.wins_by_turn, tally.draws)
        self.thousands = getattr(self, "thousands", 0) + (games == 1000)
        return wrong if self.thousands > 1 else tally


class ModuloBias(Shuffler):
    """The classic: a random byte, modulo the cards that are left."""

    def deal(self, deck):
        cards = list(deck)
        for last in range(len(cards) - 1, 0, -1):
            other = self.rng.getrandbits(8) % (last + 1)
            cards[last], cards[other] = cards[other], cards[last]
        return cards


class WrongOnceWarm(NumpyPlain):
    """It passes the tests before timing, which never call one simulator so often."""

    calls = 0

    def run(self, games):
        self.calls += 1
        tally = super().run(games)
        if self.calls > 20:
            return Tally(tally.losses_by_turn, tally.wins_by_turn, tally.draws)
        return tally
