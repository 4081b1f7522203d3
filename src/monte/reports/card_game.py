"""The card game as a report describes it. Format 1 is always read as this."""

from monte.schema import Contender, Group, Workload


def _game(name: str, cards: int, points: int) -> Group:
    title = f"{name}: {cards} cards a side, first to {points} points"
    return Group(title, "throughput", short=name.lower())


_GROUPS = {
    "throughput-puzzle": _game("The puzzle", cards=12, points=5),
    "throughput-packs": _game("Full packs", cards=52, points=5),
    "throughput-long": _game("Long games", cards=52, points=20),
    "unchanged": Group(
        "The puzzle, with the Python loop unchanged",
        "unchanged",
        short="the puzzle",
        note="numba-unchanged is that loop under @njit, with the two changes that "
        "Numba needs: arrays for lists, and np.random.shuffle. cython-unchanged is the "
        "same file, compiled with no types.",
    ),
    "throughput-control": Group(
        "The noise floor",
        "control",
        short="timed a second time",
    ),
    "single-game": Group(
        "One game a call, by play()",
        "single",
        short="one game a call",
        note="For comparison, Robert Hickman measured a median of 10.6 us for this "
        "game in R, and 1.82 us in Rcpp, on another machine.",
    ),
    "scaling": Group(
        "Time per game, by the number of games in one call of run()",
        "scaling",
        short="batch sizes",
        note="run() also sets up a batch and builds a tally, so run(1) costs more "
        "than play().",
    ),
    "startup": Group("Start-up, in a fresh process", "startup", short="start-up"),
    "workers": Group("Workers, on long runs of the puzzle", "duel", short="workers"),
    "peers-ports": Group(
        "R against Rcpp, and Python against Cython: the plain loop",
        "duel",
        short="R",
        option="--peers",
    ),
    "peers-goals": Group(
        "Against C++ and other rivals",
        "duel",
        short="C++",
        option="--peers",
    ),
}

CARD_GAME = Workload(
    title="What do NumPy, Numba and Cython buy?",
    about=(
        "The work is a card game: two decks are shuffled and turned over a card at a "
        "time, and the higher card scores. A backend is one version of the code that "
        "plays it. A ported one, such as numba, is the Python loop rewritten for that "
        'tool. A "tuned" one also changes the algorithm, to play many games at once.'
    ),
    unit="game",
    noun="backend",
    reference="python",
    checked_against="the exact odds",
    statistic="win rate",
    percent=True,
    startup_assumes=(
        "Numba's cache is already warm and that the Cython backends are already built"
    ),
    groups=_GROUPS,
    contenders={
        "python": Contender("Python"),
        "python-tuned": Contender("Python", "tuned"),
        "numpy": Contender("NumPy", "ported"),
        "numpy-tuned": Contender("NumPy", "tuned"),
        "numba-unchanged": Contender("Numba", "unchanged"),
        "numba": Contender("Numba", "ported"),
        "numba-tuned": Contender("Numba", "tuned"),
        "cython-unchanged": Contender("Cython", "unchanged", needs_compiler=True),
        "cython": Contender("Cython", "ported", needs_compiler=True),
        "cython-tuned": Contender("Cython", "tuned", needs_compiler=True),
    },
)
