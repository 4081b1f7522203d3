"""The plain loop in R, Rcpp and C++, each behind our Simulator interface.

Compiling and starting happen once, before any timing. C++ is then a library call. R
stays running and answers over a pipe, one line for each batch of games.
"""

import ctypes
import shutil
import subprocess
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

from monte import Game, Simulator, Tally
from monte.backends.base import small_ranks, tally_of

HERE = Path(__file__).parent
BATCHES = {
    "r": 500,
    "rcpp": 2000,
    "rcpp-looped": 10_000,
    "c++": 2**14,
    "c++-branchless": 2**14,
}
CPP_LOOPS = {"c++": "play_games", "c++-branchless": "play_games_branchless"}


class MissingToolchainError(Exception):
    def __init__(self, what: str, packages: str) -> None:
        remedy = f"sudo apt-get install {packages}"
        super().__init__(f"{what} is missing; on Debian: {remedy}")


class Peer(Simulator):
    _sources = ("*.R", "*.cpp")

    def counts(self, games: int) -> list[int]:
        """How often each outcome came, from the latest loss to the latest win."""
        raise NotImplementedError

    def play(self) -> int:
        return self.counts(1).index(1) - self.game.turns

    def run(self, games: int) -> Tally:
        return tally_of(self.counts(games))


class Cpp(Peer):
    def __init__(self, library: ctypes.CDLL, loop: str, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        player, dealer = small_ranks(game)
        library.open_table.restype = ctypes.c_void_p
        table = library.open_table(
            (ctypes.c_int * len(player))(*player),
            len(player),
            (ctypes.c_int * len(dealer))(*dealer),
            len(dealer),
            game.target,
            game.ties == "dealer",
            ctypes.c_uint64(seed),
        )
        self.play_games = library[loop]
        self.table = ctypes.c_void_p(table)
        weakref.finalize(self, library.close_table, self.table)

    def counts(self, games: int) -> list[int]:
        counts = (ctypes.c_int64 * (2 * self.game.turns + 1))()
        self.play_games(self.table, ctypes.c_int64(games), counts)
        return list(counts)


class OverAPipe(Peer):
    """Played by another program, which answers a line for each batch of games."""

    def __init__(
        self, process: "subprocess.Popen[str]", name: str, game: Game, seed: int
    ) -> None:
        super().__init__(game, seed)
        player, dealer = small_ranks(game)
        rules = [game.target, int(game.ties == "dealer"), len(player), *player, *dealer]
        self.process = process
        self.name = name
        self.rules = " ".join(map(str, rules))
        self.ask(f"seed {seed % 2**31}")  # its simulators share its one generator

    def ask(self, request: str) -> list[int]:
        print(request, file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            raise RuntimeError(f"its process ended with status {self.process.wait()}")
        return list(map(int, answer.split()))

    def counts(self, games: int) -> list[int]:
        return self.ask(f"{self.name} {games} {self.rules}")


def server(command: list[str | Path]) -> "subprocess.Popen[str]":
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def factory(
    name: str, folder: Path, lasting: ExitStack
) -> Callable[[Game, int], Simulator]:
    if name in CPP_LOOPS:
        return partial(Cpp, _library(folder / "plain.so"), CPP_LOOPS[name])
    return partial(OverAPipe, _r(lasting, with_rcpp=name != "r"), name)


@cache
def _library(built: Path) -> ctypes.CDLL:
    if not (compiler := shutil.which("g++") or shutil.which("clang++")):
        raise MissingToolchainError("a C++ compiler", "g++")
    flags = ["-O3", "-march=native", "-std=c++17", "-shared", "-fPIC"]
    subprocess.run([compiler, *flags, HERE / "plain.cpp", "-o", built], check=True)
    return ctypes.CDLL(str(built))


@cache
def _r(lasting: ExitStack, with_rcpp: bool) -> "subprocess.Popen[str]":
    packages = "r-base-dev r-cran-rcpp g++"
    rscript = shutil.which("Rscript")
    if not rscript:
        raise MissingToolchainError("R", packages)
    sources = [HERE / "serve.R", HERE / "plain.R"]
    if with_rcpp:
        sources.append(HERE / "rcpp.cpp")
    process = lasting.enter_context(server([rscript, *sources]))
    if not any(line.strip() == "ready" for line in process.stdout):
        raise MissingToolchainError("Rcpp or its compiler", packages)
    return process
