"""Pure Python, tuned: draw only the cards that are played, both from one random number.

A turn has n * m possible pairs of cards. We take just enough random bits to number
them, and take new ones while the number is too large. Every pair is then equally
likely, and the quotient and remainder by m say which card leaves each deck.
"""

import random

from monte.backends.base import Simulator
from monte.game import Game


class PythonTuned(Simulator):
    chunk_games = 2**14

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.getrandbits = random.Random(self.seed).getrandbits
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
