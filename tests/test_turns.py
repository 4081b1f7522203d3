"""How two sides take turns, with made-up workers, and what their reports say."""

import random
from dataclasses import replace

import pytest
from made_up import report, row, save
from monte.versus.turns import Attempt, TurnTaking
from running import compared, monte, unwrapped

from monte.compat.benchmark_internals import DEFAULT_OPTIONS
from monte.versus import messages, turns


class Worker:
    """Its test has a fixed number of rounds, each of which takes a microsecond."""

    def __init__(self, world, name, rounds=1000, iterations=1, **turn):
        self.world = world
        self.name = name
        self.rounds_left = rounds
        self.ready = messages.Ready(
            None, DEFAULT_OPTIONS, iterations, fixed_rounds=True
        )
        self.turn = messages.TurnTaken(0, 1e-6, True, 0.0)
        self.turn = replace(self.turn, **turn)
        self.requests = []

    def send(self, request):
        self.requests.append(request)

    def receive(self):
        request = self.requests[-1]
        if isinstance(request, messages.RunTest):
            return self.ready
        if isinstance(request, messages.FinishTest):
            return messages.TestEnded("passed", "", None)
        rounds = min(request.rounds, self.rounds_left)
        self.rounds_left -= rounds
        self.world.order.append(self.name)
        self.world.now += rounds * 1e-4
        return replace(self.turn, rounds=rounds)

    @property
    def turns(self):
        return [each for each in self.requests if isinstance(each, messages.TakeTurn)]


class World:
    def __init__(self):
        self.now = 0.0
        self.order = []

    def perf_counter(self):
        return self.now


@pytest.fixture
def world(monkeypatch):
    made = World()
    monkeypatch.setattr(turns, "time", made)
    monkeypatch.setattr(turns, "random", random.Random(1))
    return made


def take_turns(*workers, seconds=0.4):
    attempts = [Attempt(worker, following=None) for worker in workers]
    TurnTaking("test").run(attempts, seconds)
    return attempts


def test_each_side_goes_first_about_half_the_time(world):
    take_turns(Worker(world, "a"), Worker(world, "b"))
    pairs = list(zip(world.order[::2], world.order[1::2], strict=True))
    assert set(pairs) == {("a", "b"), ("b", "a")}
    assert 0.35 < pairs.count(("a", "b")) / len(pairs) < 0.65


def test_turns_grow_to_a_millisecond_and_every_round_counts(world):
    first, second = take_turns(Worker(world, "a"), Worker(world, "b"))
    assert first.rounds[:6] == [1, 2, 4, 8, 16, 16]
    assert first.rounds == second.rounds
    assert sum(first.rounds) == 1000


def test_both_get_the_same_iterations_and_one_core(world):
    a = Worker(world, "a", iterations=10)
    b = Worker(world, "b", iterations=100)
    take_turns(a, b)
    assert a.turns == b.turns
    assert {turn.iterations for turn in a.turns} == {100}
    assert a.turns[0].core is None
    assert a.turns[1].core is not None


def test_waiting_for_the_core_is_left_out(world):
    first, second = take_turns(Worker(world, "a"), Worker(world, "b", waiting=0.25))
    assert second.mean == pytest.approx(0.75 * first.mean)


def test_but_not_if_either_side_uses_threads(world):
    threaded = Worker(world, "a", single_threaded=False)
    first, second = take_turns(threaded, Worker(world, "b", waiting=0.25))
    assert second.mean == pytest.approx(first.mean)
    assert {turn.core for turn in threaded.turns} == {None}


def test_only_turns_that_both_took_are_kept(world):
    first, second = take_turns(Worker(world, "a", rounds=3), Worker(world, "b"))
    assert first.rounds == second.rounds == [1, 2]


def test_the_mean_is_over_rounds_and_not_over_turns():
    assert Attempt(None, None, times=[1.0, 5.0], rounds=[1, 3]).mean == 4


@pytest.mark.parametrize(
    ("options", "seconds"), [({}, 0.4), ({"max_time": 2}, 4), ({"min_rounds": 5000}, 1)]
)
def test_a_calibrated_test_runs_as_long_as_its_options_say(world, options, seconds):
    workers = [Worker(world, name, rounds=10**9) for name in "ab"]
    for worker in workers:
        worker.ready = messages.Ready(None, DEFAULT_OPTIONS | options, 1, False)
    take_turns(*workers)
    assert world.now == pytest.approx(seconds, abs=0.01)


def side(*rows, **header):
    return report(*rows, pairing="one", **header)


def with_means(made, *means):
    for share, mean in zip(made["extra_info"]["runs"], means, strict=True):
        share["mean"] = mean
    return made


def test_an_overall_ratio_is_never_surer_than_its_rows(tmp_path):
    """These rows' errors would cancel."""
    swings = [0.9, 0.95, 1, 1.05, 1.1]
    before = side(row("a", 1, [1] * 5), row("b", 1, [1] * 5))
    after = side(row("a", 1, swings), row("b", 1, [1 / swing for swing in swings]))
    found = compared(*save(tmp_path, a=before, b=after))
    of_a_row = found["rows"][0]["time_ratio_intervals"][1]
    overall = found["reports"][1]["time_ratio"]["interval"]
    assert overall[1] / overall[0] == pytest.approx(of_a_row[1] / of_a_row[0])


def test_inconclusive_says_how_many_runs_would_tell(tmp_path):
    noisy = row("a", 1.06, [0.96, 0.98, 1, 1.02, 1.04])
    paths = save(tmp_path, a=side(row("a", 1, [1] * 5)), b=side(noisy))
    done = monte("compare", *paths, "--fail-slower=10")
    assert done.returncode == 2
    # Nine would just clear the limit, and so would tell only half the time.
    assert "about 18 runs would tell (--runs 18)" in unwrapped(done.stdout)
    assert "monte versus" not in unwrapped(done.stdout + done.stderr)


def test_a_total_that_is_surely_higher_is_the_answer(tmp_path):
    before = side(with_means(row("a", 1, games=1), 1, 1, 1, 1, 1))
    after = side(with_means(row("a", 1, games=1), 3, 3.1, 2.9, 3, 3))
    shown = unwrapped(monte("compare", *save(tmp_path, a=before, b=after)).stdout)
    assert "in total. The typical call is not slower" in shown


def test_a_cost_that_few_pairs_met_withholds_unchanged(tmp_path):
    before = side(with_means(row("a", 1, games=1), 1, 1, 1, 1, 1))
    after = side(with_means(row("a", 1, games=1), 1, 1, 4, 1, 1))
    found = compared(*save(tmp_path, a=before, b=after), "--fail-slower=10")
    assert found["rows"][0]["verdicts"][1] == "inconclusive"


def test_the_largest_loss_is_a_row_and_not_a_backends_average(tmp_path):
    def version(long):
        return side(row("numba", 1e-7), row("numba", long, group="throughput-long"))

    paths = save(tmp_path, a=version(1e-6), b=version(1.44e-6))
    shown = monte("compare", *paths).stdout
    assert shown.startswith("Your change makes numba (long games) 44.0% slower")


def test_other_dependencies_are_said_beside_the_verdict(tmp_path):
    both = side(row("a", 1), dependency_changes=["idna<3"])
    shown = monte("compare", *save(tmp_path, a=both, b=both)).stdout
    assert "declare different dependencies (idna<3)" in unwrapped(shown)


def test_a_test_that_only_the_later_side_skips_is_no_pass(tmp_path):
    before = side(row("a", 1), row("b", 1))
    after = side(row("a", 1), skipped={"b": "not today"})
    done = monte("compare", *save(tmp_path, a=before, b=after), "--fail-slower=10")
    assert done.returncode == 2
    assert "b skipped b (the puzzle)" in done.stderr
