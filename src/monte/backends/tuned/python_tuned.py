"""Pure Python, tuned: many games in lockstep, and a few by a leaner loop.

python_lockstep.py plays the batches. The loop here draws only the cards that are
played, both from one random number. A turn has n * m possible pairs of cards. We take
just enough random bits to number them, and take new ones while the number is too large.
Every pair is then equally likely, and the quotient and remainder by m say which card
leaves each deck.
"""

import math
import random
from operator import add

from monte.backends.base import Simulator, batches, tally_of
from monte.backends.tuned.lockstep import Deck, sorted_decks
from monte.backends.tuned.python_lockstep import play_games
from monte.game import Game
from monte.system.arguments import MAX_GAMES, whole_number
from monte.tally import Tally

BATCH = 2**13

# What a turn costs, counted in the work on one edge of one game. All are measured.
LOOP_COST = 160  # for each game
DRAWING_COST = 12  # in lockstep, for each game
ROW_OVERHEAD = 300  # an operation costs as if its row had so many more games


def fewest_in_lockstep(player: Deck, dealer: Deck) -> float:
    """The number of games from which lockstep is quicker than the loop."""
    lockstep_cost = len(player.edges) + len(dealer.edges) + DRAWING_COST
    saving = LOOP_COST - lockstep_cost
    overhead = ROW_OVERHEAD * lockstep_cost
    if saving * BATCH < overhead:
        return math.inf
    return overhead / saving


class PythonTuned(Simulator):
    chunk_games = 2**18
    _sources = ("lockstep.py", "python_lockstep.py")

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.rng = random.Random(self.seed)
        self.getrandbits = self.rng.getrandbits
        self.decks = sorted_decks(game)
        self.fewest_in_lockstep = fewest_in_lockstep(*self.decks)
        self.player = list(game.player)
        self.dealer = list(game.dealer)
        self.dealer_wins_ties = game.ties == "dealer"
        self.schedule = []
        for dealt in range(game.turns):
            his_left = len(game.dealer) - dealt
            my_left = len(game.player) - dealt
            pairs = my_left * his_left
            bits = (pairs - 1).bit_length()
            self.schedule.append((dealt + 1, pairs, bits, his_left))

    def play(self) -> int:
        getrandbits = self.getrandbits
        player = self.player.copy()
        dealer = self.dealer.copy()
        to_win = to_lose = self.game.target
        for turn, pairs, bits, his_left in self.schedule:
            pair = getrandbits(bits)
            while pair >= pairs:
                pair = getrandbits(bits)
            mine = player.pop(pair // his_left)
            his = dealer.pop(pair % his_left)
            if mine > his:
                to_win -= 1
                if not to_win:
                    return turn
            elif mine < his or self.dealer_wins_ties:
                to_lose -= 1
                if not to_lose:
                    return -turn
        return 0

    def run(self, games: int) -> Tally:
        # Lockstep would ignore a subclass's own way of playing.
        if type(self).play is not PythonTuned.play:
            return super().run(games)
        games = whole_number("games", games, 0, MAX_GAMES)
        if games < self.fewest_in_lockstep:
            return tally_of(self._one_at_a_time(games))
        return tally_of(self._in_lockstep(games))

    def _one_at_a_time(self, games: int) -> list[int]:
        """As `tally_plays`, without its checks, which our own `play` does not need."""
        turns = self.game.turns
        counts = [0] * (2 * turns + 1)
        for _ in range(games):
            counts[turns + self.play()] += 1
        return counts

    def _in_lockstep(self, games: int) -> list[int]:
        counts = [0] * (2 * self.game.turns + 1)
        for batch in batches(games, BATCH):
            outcomes = play_games(self.rng, *self.decks, self.game.target, batch)
            counts = list(map(add, counts, outcomes))
        return counts
