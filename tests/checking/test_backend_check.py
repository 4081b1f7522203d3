import json
import platform
import re

import faults
import numpy as np
import pytest
from cases import PUZZLE
from running import monte, refused, unwrapped
from scipy.stats import binom, multinomial

from monte import Game, Tally, solve
from monte.checking import one_backend, significance
from monte.checking.all_backends import check, compare_pairs
from monte.checking.corner_cases import GAMES
from monte.checking.one_backend import (
    SEED_BATCH,
    TESTS,
    BackendCheck,
    BackendTests,
)
from monte.stats.counts import FALSE_ALARM

FAULTS = {
    "WithReplacement": "standard errors|impossible",
    "SwapWithAnyCard": "standard errors",
    "Sattolo": "standard errors",
    "TiesToDealer": "ties to nobody",
    "TiesToNobody": "ties to the dealer",
    "TargetOffByOne": "impossible",
    "FixedSeed": "same tally",
    "Unseeded": "the seed is ignored",
    "LosesTopBitOfSeed": "same tally",
    "Restarts": "same tally",
    "NextSeedEachRun": "same tally",
    "HalfAPointOff": r"puzzle, run\(\): (wins|losses)",
    "CountsGamesTwice": "copied or scaled up",
    "ScalesUpLongRuns": "copied or scaled up",
    "TooRegular": "not random",
    "DropsLastBlock": r"run\(1\) returned 0 games",
    "PlayIsATurnLate": r"play\(\).*impossible",
    "PlayReturnsText": "not 'win'",
    "SharesItsGenerator": "changes with the number of workers",
    "RanksAsFloats": "huge and negative",
    "TargetUpTo64": "the largest target",
    "Raises": "RuntimeError: no cards",
}


def examined(backend, games, seed=1, name="", false_alarm=FALSE_ALARM):
    """As in `monte check`, but in this process."""
    odds = {title: solve(game) for title, game in one_backend.GAMES.items()}
    result = BackendCheck(name, false_alarm)
    return BackendTests(backend, games, seed, odds, result).run_all()


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.heavy
def test_defaults_catch(fault, monkeypatch):
    """On a clock of our own, by which each is as slow as a plain backend like it."""
    slow = issubclass(getattr(faults, fault), faults.Shuffler)
    seconds = {"run": 2e-5 if slow else 1.5e-6, "play": 1e-4}

    def seconds_to_play(simulator, method, games):
        return games * seconds[method] * (1 if simulator.game == PUZZLE else 10)

    monkeypatch.setattr(one_backend, "seconds_to_play", seconds_to_play)
    quick = {
        title: game
        for title, game in GAMES.items()
        if game.turns <= 12 or "target, won" in title
    }
    monkeypatch.setattr(one_backend, "GAMES", quick)  # the limits stay as for all
    verdict = examined(f"faults:{fault}", games=None, name=fault)
    assert verdict.p_value < FALSE_ALARM / 9, "it must fail beside our eight too"
    assert any(re.search(FAULTS[fault], detail) for detail in verdict.faults), (
        verdict.faults
    )


@pytest.mark.heavy
def test_a_right_backend_is_not_blamed_for_a_wrong_one():
    done = monte(
        "check",
        "--backend=faults:Chatty",
        "--backend=faults:Restarts",
        "--games=2000",
        "--seed=1",
        "--json",
    )
    verdicts = {
        each["name"]: each["agrees"] for each in json.loads(done.stdout)["backends"]
    }
    assert verdicts == {"faults:Chatty": True, "faults:Restarts": False}
    assert done.returncode == 1


@pytest.mark.heavy
def test_games_and_seed_repeat_exactly(need):
    need("cython")
    arguments = (
        "check",
        "--backend",
        "cython",
        "--backend",
        "numpy",
        "--games",
        "500",
        "--seed",
        3,
    )
    first = monte(*arguments, "--json")
    assert first.stdout == monte(*arguments, "--json").stdout
    assert json.loads(first.stdout)["backends"][0]["games"]["run"] == 500 * len(GAMES)
    shown = monte(*arguments)
    assert shown.returncode == 0
    assert "All agree with the exact odds and with each other" in unwrapped(
        shown.stdout
    )
    assert max(map(len, shown.stdout.splitlines())) <= 80


@pytest.mark.heavy
def test_a_failure_says_what_is_off():
    done = monte("check", "--backend=faults:TiesToDealer", "--games=1e4", "--seed=1")
    shown = unwrapped(done.stdout)
    assert re.search(r"ties to nobody, run\(\): .*% of 10,000 games, not .*%", shown)


@pytest.mark.parametrize("games", [1, 20, 100])
@pytest.mark.heavy
def test_tiny_checks_pass(games):
    assert not check([faults.FromOdds], games, 2, print)[0].faults


def test_the_count_bounds_the_work():
    asked = []

    class Counting(faults.FromOdds):
        def play(self):
            asked.append(1)
            return super().play()

        def run(self, games):
            asked.append(games)
            return super().run(games)

    assert not examined(Counting, games=1).faults
    assert sum(asked) == 2 * (len(GAMES) + 3)


def test_backends_off_in_opposite_directions_differ():
    def tilted(shift):
        verdict = BackendCheck(str(shift), FALSE_ALARM / 2)
        for title, game in GAMES.items():
            counts = np.round(faults.FromOdds(game, 0).chances * 10**6).astype(int)
            if title == "puzzle":  # each is so many standard errors off, up or down
                counts += (
                    shift * np.sqrt(counts) * (-1) ** np.arange(len(counts))
                ).astype(int)
            tally = verdict.tallies[title, "run"] = faults.tally_of(counts.tolist())
            verdict.note(title, [significance.against_odds(tally, solve(game))])
        return verdict

    verdicts = [tilted(2.5), tilted(-2)]
    assert not any(verdict.faults for verdict in verdicts)
    compare_pairs(verdicts)
    assert [not verdict.faults for verdict in verdicts] == [False, True]


def test_a_mistyped_cpu_path_is_bad_input_and_no_finding(monkeypatch, need):
    monkeypatch.setenv("MONTE_SIMD", "basline")
    assert "'basline'" in refused("check")
    need("cython-tuned")
    monkeypatch.setenv(
        "MONTE_SIMD", "avx2" if platform.machine() in ("arm64", "aarch64") else "neon"
    )
    assert "here, not " in refused("check")


@pytest.mark.heavy
def test_bad_input():
    assert "no_such_module:X cannot load" in refused(
        "check", "--backend", "no_such_module:X"
    )
    assert "'fortran'" in refused("check", "--backend", "fortran")
    assert "not a subclass" in refused("check", "--backend", "faults:random")
    assert "--games" in refused("check", "--games", "0")


def test_rare_outcomes_get_exact_p_values():
    game = Game([0] * 119 + [2], [1], 1)
    found = significance.against_odds(Tally([4], [6], 0), solve(game))
    assert found.p_value == pytest.approx(12 * binom.sf(3, 10, 1 / 120))
    assert significance.against_odds(Tally([1], [9], 0), solve(game)).p_value > 0.9
    assert significance.against_odds(Tally([0], [10**9], 1), solve(game)).p_value == 0


def test_both_tails_count():
    """Too many or too few wins, and the rest split evenly, so one tail shows it."""
    odds = solve(Game([1, 2, 3], [2], 1))
    for wins, tail in (
        (400, binom.sf(399, 900, 1 / 3)),
        (200, binom.cdf(200, 900, 1 / 3)),
    ):
        found = significance.against_odds(
            Tally([wins], [450 - wins // 2], 450 - wins // 2), odds
        )
        assert found.p_value == pytest.approx(12 * tail, abs=0, rel=1e-6)


def test_the_stated_bias_is_seen_nine_times_in_ten():
    odds = solve(Game([1, 3, 3], [2], 1))
    games = 10**5
    rng = np.random.default_rng(1)
    wins = rng.binomial(
        games, 2 / 3 + significance.smallest_bias(odds, games, 1e-5), 1000
    )
    found = [
        significance.against_odds(Tally([w], [games - w], 0), odds).p_value
        for w in wins
    ]
    assert 0.87 < np.mean(np.array(found) <= 1e-5) < 0.96


@pytest.mark.parametrize("games", [10, 40, 150])
def test_chance_of_a_match_is_a_bound(games):
    odds = solve(Game("1 2 3 4", "2", 1))
    tallies = [
        (w, d, games - w - d) for w in range(games + 1) for d in range(games + 1 - w)
    ]
    exact = (multinomial.pmf(tallies, games, [0.5, 0.25, 0.25]) ** 2).sum()
    assert exact < significance.chance_of_a_match(odds, games) < 2.5 * exact


def test_one_repeated_batch_is_enough_to_fail():
    p_value = 130 * 129 / 2 * significance.chance_of_a_match(solve(PUZZLE), SEED_BATCH)
    assert p_value < FALSE_ALARM / 16 / TESTS


@pytest.mark.slow
def test_false_alarms_over_a_thousand_seeds():
    pair = [faults.FromOdds, faults.Chatty]
    results = []
    for seed in range(1000):
        games = 10 ** (3 + seed % 3)
        results.append(
            [
                examined(each, games, seed, each.__name__, FALSE_ALARM / 2)
                for each in pair
            ]
        )
    for verdicts in results:
        compare_pairs([verdict for verdict in verdicts if not verdict.faults])
    alarms = sum(any(verdict.faults for verdict in verdicts) for verdicts in results)
    assert alarms <= binom.ppf(0.99, 1000, FALSE_ALARM)
    overall = np.array(
        [verdict.p_value for verdicts in results for verdict in verdicts]
    )
    single = np.array([found.p_value for each in results for found in each[0].evidence])
    for p_values in (overall, single):
        for level in (0.0001, 0.001, 0.01, 0.05, 0.2, 0.5):
            assert (p_values <= level).sum() <= binom.ppf(0.999, len(p_values), level)
    shares = {level: float(np.mean(overall <= level)) for level in (0.01, 0.05, 0.5)}
    print(f"{alarms} false alarms; share of p-values at most each level: {shares}")


@pytest.mark.parametrize(
    ("first", "games", "played"), [(0.06, None, 1), (0.04, None, 11), (0.04, 1000, 1)]
)
def test_a_suspicious_fit_buys_fresh_games(monkeypatch, first, games, played):
    tested = []

    def against_odds(tally, odds):
        tested.append(tally.games)
        return one_backend.Evidence(first if len(tested) == 1 else 1e-9, "off")

    monkeypatch.setattr(one_backend.significance, "against_odds", against_odds)
    monkeypatch.setattr(BackendTests, "_games_that_fit", lambda *arguments: 1000)
    odds = {"puzzle": solve(PUZZLE)}
    tests = BackendTests("python", games, 1, odds, BackendCheck("python", FALSE_ALARM))
    tests.new_simulator = faults.FromOdds
    tests.result.note("puzzle", tests._test_odds("puzzle", "run"))
    assert sum(tested) == 1000 * played
    assert tests.result.faults == ["puzzle: off"] * (played > 1)
