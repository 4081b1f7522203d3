"""Plays the pure-Python backend's loop in any Python from 3.9 on, with no packages.

It is given that backend's file, and answers the same requests as peers/serve.R.
"""

import ast
import random
import sys
from pathlib import Path

source = ast.parse(Path(sys.argv[1]).read_text(encoding="utf-8"))
source.body = [node for node in source.body if isinstance(node, ast.FunctionDef)]
if sys.version_info < (3, 10):
    for node in ast.walk(source):
        if isinstance(node, ast.Call):  # zip had no strict=False yet
            node.keywords = [word for word in node.keywords if word.arg != "strict"]
names = {"random": random}
exec(compile(source, "python_plain.py", "exec"), names)
play_game = names["play_game"]
rng = random.Random()


def count_games(
    games: int, target: int, ties: int, size: int, *cards: int
) -> list[int]:
    player, dealer = list(cards[:size]), list(cards[size:])
    turns = min(len(player), len(dealer))
    counts = [0] * (2 * turns + 1)
    for _ in range(games):
        counts[turns + play_game(rng, player, dealer, target, ties == 1)] += 1
    return counts


for line in sys.stdin:
    request, *numbers = line.split()
    if request == "seed":
        rng.seed(int(numbers[0]))
        print(flush=True)
    else:
        counts = count_games(*map(int, numbers))
        print(*counts, flush=True)
