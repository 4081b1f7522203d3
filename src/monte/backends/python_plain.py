"""Pure Python: shuffle both decks, then play the turns."""

import random

from monte.backends.base import Simulator
from monte.game import Game


def play_game(
    rng: random.Random,
    player: list[int],
    dealer: list[int],
    target: int,
    dealer_wins_ties: bool,
) -> int:
    rng.shuffle(player)
    rng.shuffle(dealer)
    won = lost = 0
    for turn, (mine, his) in enumerate(zip(player, dealer, strict=False), 1):
        if mine > his:
            won += 1
            if won == target:
                return turn
        elif mine < his or dealer_wins_ties:
            lost += 1
            if lost == target:
                return -turn
    return 0


class PythonPlain(Simulator):
    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.rng = random.Random(self.seed)
        self.player, self.dealer = list(game.player), list(game.dealer)
        self.dealer_wins_ties = game.ties == "dealer"

    def play(self) -> int:
        return play_game(
            self.rng,
            self.player,
            self.dealer,
            self.game.target,
            self.dealer_wins_ties,
        )
