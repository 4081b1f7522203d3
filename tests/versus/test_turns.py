"""How two sides take turns, with made-up workers, and what their reports say."""

import random
from dataclasses import replace

import pytest
from made_up import report, row, save
from running import compared, monte, unwrapped

from monte.measure.run_report import DEFAULT_OPTIONS
from monte.racing.turns import take_equal_time
from monte.system import turn_messages
from monte.versus.turns import Attempt, TurnTaking
from monte.versus.worker import messages


class Worker:
    """Its test has a fixed number of rounds, each of which takes 0.1 ms."""

    def __init__(self, world, name, rounds=1000, iterations=1, **turn):
        self.world = world
        self.name = name
        self.rounds_left = rounds
        self.ready = messages.Ready(None, DEFAULT_OPTIONS, iterations)
        self.turn = turn_messages.TurnTaken(0, 1e-4, True, 0.0)
        self.turn = replace(self.turn, **turn)
        self.requests = []

    def send(self, request):
        self.requests.append(request)

    def receive(self):
        if not self.requests:
            return self.ready
        request = self.requests[-1]
        if isinstance(request, messages.FinishTest):
            return messages.TestEnded("passed")
        rounds = min(request.rounds, self.rounds_left)
        self.rounds_left -= rounds
        self.world.order.append(self.name)
        return replace(self.turn, rounds=rounds)

    @property
    def turns(self):
        return [
            each for each in self.requests if isinstance(each, turn_messages.TakeTurn)
        ]


class World:
    def __init__(self):
        self.order = []


@pytest.fixture
def world(monkeypatch):
    made = World()
    monkeypatch.setattr("monte.system.turns.random", random.Random(1))
    return made


def take_turns(*workers, share=0.05):
    attempts = [Attempt(worker) for worker in workers]
    TurnTaking().run(attempts, share)
    return attempts


def test_each_side_goes_first_about_half_the_time(world):
    take_turns(Worker(world, "a"), Worker(world, "b"))
    pairs = list(zip(world.order[::2], world.order[1::2], strict=True))
    assert set(pairs) == {("a", "b"), ("b", "a")}
    assert 0.35 < pairs.count(("a", "b")) / len(pairs) < 0.65


def test_turns_grow_to_a_millisecond_and_every_round_counts(world):
    first, second = take_turns(Worker(world, "a"), Worker(world, "b"))
    assert [turn.rounds for turn in first.worker.turns[:6]] == [1, 2, 4, 8, 16, 16]
    assert first.rounds == second.rounds == 1000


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
    assert second.seconds == pytest.approx(0.75 * first.seconds)


def test_but_not_if_either_side_uses_threads(world):
    threaded = Worker(world, "a", single_threaded=False)
    first, second = take_turns(threaded, Worker(world, "b", waiting=0.25))
    assert second.seconds == pytest.approx(first.seconds)
    assert {turn.core for turn in threaded.turns} == {None}


def test_only_turns_that_both_took_are_kept(world):
    first, second = take_turns(Worker(world, "a", rounds=3), Worker(world, "b"))
    assert first.rounds == second.rounds == 3


@pytest.mark.parametrize(
    ("options", "planned_calls", "share", "calls"),
    [
        ({}, (7000, 8000), 1, 8000),
        ({}, (7000, 8000), 0.25, 2000),
        ({}, (10**6, 10**6), 1, 10_000),  # the calls proved slower than the first
        ({"max_time": 2}, (10**6, 10**6), 1, 20_000),
        ({"min_rounds": 5000}, (8000, 8000), 0.05, 5000),
    ],
)
def test_a_calibrated_test_gets_its_share_of_what_pytest_would_give(
    world, options, planned_calls, share, calls
):
    workers = [Worker(world, name, rounds=10**9) for name in "ab"]
    for worker, planned in zip(workers, planned_calls, strict=True):
        worker.ready = messages.Ready(None, DEFAULT_OPTIONS | options, 1, planned)
    first, second = take_turns(*workers, share=share)
    assert first.calls == second.calls == pytest.approx(calls, rel=0.02)


@pytest.mark.parametrize(("share", "rounds"), [(1, 5), (0.05, 1), (0, 1)])
def test_a_full_length_pair_has_pytests_least_rounds(world, share, rounds):
    workers = [Worker(world, name, seconds=2.0) for name in "ab"]
    for worker in workers:
        worker.ready = messages.Ready(None, DEFAULT_OPTIONS, 1, planned_calls=5)
    first, _ = take_turns(*workers, share=share)
    assert first.rounds == rounds


def test_unequal_work_gets_equal_time_in_turns(world):
    quick = Attempt(Worker(world, "a", rounds=10**9))
    slow = Attempt(Worker(world, "b", rounds=10**9, seconds=0.01, waiting=0.5))
    take_equal_time({quick: 10, slow: 1}, seconds=1)
    assert [quick.seconds, slow.seconds] == pytest.approx([1, 1], abs=0.006)
    assert [quick.calls, slow.calls] == pytest.approx([10_000, 200], rel=0.01)
    assert "b" * 3 not in "".join(world.order)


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


def test_inconclusive_says_what_to_do(tmp_path):
    noisy = row("a", 1.06, [0.96, 0.98, 1, 1.02, 1.04])
    paths = save(tmp_path, a=side(row("a", 1, [1] * 5)), b=side(noisy))
    done = monte("compare", *paths, "--fail-slower=10")
    assert done.returncode == 2
    assert "Give --runs above 5" in unwrapped(done.stdout)
    assert "monte versus" not in unwrapped(done.stdout + done.stderr)


def test_brief_pairs_do_not_hide_what_a_full_length_one_met(tmp_path):
    def version(*means):
        made = with_means(row("a", 1, games=1), *means)
        for share, calls in zip(
            made["extra_info"]["runs"], [1, 1, 1, 1, 16], strict=True
        ):
            share["calls"] = calls
        return side(made)

    paths = save(tmp_path, a=version(1, 1, 1, 1, 1), b=version(1, 1, 1, 1, 1.5))
    [found] = compared(*paths, "--fail-slower=20")["rows"]
    assert found["time_ratios"][1] == pytest.approx(1.5)
    assert found["verdicts"][1] == "inconclusive"


def test_a_total_that_is_surely_higher_is_the_answer(tmp_path):
    before = side(with_means(row("a", 1, games=1), 1, 1, 1, 1, 1))
    after = side(with_means(row("a", 1, games=1), 3, 3.1, 2.9, 3, 3))
    shown = unwrapped(monte("compare", *save(tmp_path, a=before, b=after)).stdout)
    assert "in total, or 3.00 times as long. The typical call changes by 0" in shown
    assert "So the cost comes only now and then." in shown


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
    assert shown.startswith("Your change makes numba (long games) slower: +44.0")


def test_other_dependencies_are_said_beside_the_verdict(tmp_path):
    both = side(row("a", 1), dependency_changes=["idna<3"])
    shown = monte("compare", *save(tmp_path, a=both, b=both)).stdout
    assert "declare different dependencies (idna<3)" in unwrapped(shown)


def test_a_test_that_only_the_later_side_skips_is_no_pass(tmp_path):
    before = side(row("a", 1), row("b", 1))
    after = side(row("a", 1), skipped={"b": "not today"})
    done = monte("compare", *save(tmp_path, a=before, b=after), "--fail-slower=10")
    assert done.returncode == 2
    assert "b (the puzzle) could not be timed in b: it was skipped" in done.stderr
