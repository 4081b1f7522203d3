"""The script whose start-up is timed: first_game.py BACKEND GAMES SEED"""

import sys

import monte
from monte.programs.first_result import finish

if __name__ == "__main__":
    backend, games, seed = sys.argv[1:]
    tally = monte.simulate(monte.Game("red", "blue"), int(games), backend, int(seed))
    finish((tally.wins_by_turn, tally.losses_by_turn, tally.draws))
