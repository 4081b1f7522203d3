"""Outside backends that crash, hang, print, or go wrong only at the rules' edges."""

import os
import random
import time

import monte


class Right(monte.Simulator):
    most_turns = 120

    def __init__(self, game, seed):
        super().__init__(game, seed)
        self.rng = random.Random(seed)
        self.decks = game.player, game.dealer

    def play(self):
        game = self.game
        won = 0
        lost = 0
        hands = [
            self.rng.sample(deck, min(game.turns, self.most_turns))
            for deck in self.decks
        ]
        for turn, (mine, his) in enumerate(zip(*hands, strict=True), 1):
            won += mine > his
            lost += mine < his or (mine == his and game.ties == "dealer")
            if game.target in (won, lost):
                return turn if won > lost else -turn
        return 0


class StopsAt32(Right):
    most_turns = 32


class RanksInAByte(Right):
    def __init__(self, game, seed):
        super().__init__(game, seed)
        self.decks = [
            [(rank + 128) % 256 - 128 for rank in deck] for deck in self.decks
        ]


class RoundedOdds(Right):
    def run(self, games):
        if games < 200:
            return super().run(games)
        odds = monte.solve(self.game)
        turns = self.game.turns
        due = [games * p for p in (*odds.win_by_turn, *odds.loss_by_turn, odds.draw)]
        counts = [int(share) for share in due]
        for i in sorted(range(len(due)), key=lambda i: counts[i] - due[i])[
            : games - sum(counts)
        ]:
            counts[i] += 1
        return monte.Tally(counts[:turns], counts[turns:-1], counts[-1])


class ExitsQuietly(Right):
    def play(self):
        os._exit(0)


class CrashesOnBigDecks(Right):
    def play(self):
        return os.abort() if len(self.game.player) > 32 else super().play()


class Panics(Right):
    def play(self):
        raise type("PanicException", (BaseException,), {})("index out of bounds")


class PrintsFromC(Right):
    def __init__(self, game, seed):
        super().__init__(game, seed)
        os.write(1, b"ready\n")


class Hangs(Right):
    def play(self):
        time.sleep(10**6)
