"""`pytest benchmarks/`, run for real on a few rows, and the report that it saves."""

import getpass
import json
import platform
import statistics
from pathlib import Path

import pytest
from card_suite import rows_of, stock_compare, suite
from made_up import FORMAT_1
from running import (
    ROOT,
    monte,
    python,
    unwrapped,
)

from monte import Simulator, load_backend
from monte.measure.code_size import lines_of_code
from monte.measure.revision import revision_of
from monte.reports.write import merged

pytestmark = pytest.mark.heavy

FEW = ("--backend=python-tuned", "-k", "throughput and puzzle or control")


@pytest.fixture(scope="module")
def single(tmp_path_factory):
    folder = tmp_path_factory.mktemp("single")
    done = suite(folder, *FEW, "--benchmark-json=run.json", "--benchmark-autosave")
    assert done.returncode == 0, done.stdout
    return folder, done


def test_the_run_shows_progress_and_ends_with_the_answer(single):
    done = single[1]
    summary = done.stdout.partition("The puzzle")[2]
    paragraphs = done.stdout.split("\n\n")
    on_a_quiet_machine = [each for each in paragraphs if not each.startswith("Warning")]
    assert len("\n\n".join(on_a_quiet_machine).splitlines()) <= 40
    assert done.stderr.startswith("Verifying the results, and warming up.\nTiming")
    assert ": 0%" not in done.stderr
    assert "No report was saved" not in done.stdout
    assert "the noise within one process" in unwrapped(summary)
    assert "agree with the exact odds" in paragraphs[-1]
    assert "3 passed" in summary.splitlines()[-1]
    assert "Name (time in" not in done.stdout
    assert max(map(len, summary.splitlines()[:-1])) <= 80


def test_the_report_explains_itself_and_names_nobody(single):
    text = (single[0] / "run.json").read_text()
    report = json.loads(text)
    assert report["monte"]["format"] == 2
    assert report["monte"]["conditions"][0]["seed"] == 1
    assert report["monte"]["machine"]["numpy"]
    assert report["monte"]["conditions"][0]["fixed_loop"]
    assert len(report["benchmarks"]) == 3
    for row in report["benchmarks"]:
        info = row["extra_info"]
        stats = row["stats"]
        assert info["verification"]["passed"]
        assert len(info["verification"]["seeds"]) == 1
        assert info["verification"]["games_after"] == info["games"] * stats["rounds"]
        assert info["runs"][0]["rounds"] == len(stats["data"]) == stats["rounds"]
        backend = load_backend(info["backend"])
        assert info["revision"] == revision_of(backend)
        assert info["lines_of_code"] == lines_of_code(backend, Simulator)
        assert stats["median"] == statistics.median(stats["data"])
    for private in (
        f'"{platform.node()}"',
        f'"{getpass.getuser()}"',
        Path.home(),
        ROOT,
    ):
        assert str(private) not in text


def test_rows_keep_format_1s_names_groups_and_fingerprints(single):
    released = rows_of(FORMAT_1)
    for name, row in rows_of(single[0] / "run.json").items():
        assert [row[key] for key in ("fullname", "group", "params", "param")] == [
            released[name][key] for key in ("fullname", "group", "params", "param")
        ]
        assert (
            row["extra_info"]["fingerprint"]
            == released[name]["extra_info"]["fingerprint"]
        )
    collected = python(
        "-m", "pytest", ROOT / "benchmarks", "--collect-only", "-q", "--peers"
    ).stdout
    assert [
        name
        for name in released
        if f"::{name}\n" not in collected and "goal" not in name
    ] == []


def test_saved_runs_compare(single):
    folder = single[0]
    assert "test_control" in stock_compare(folder / "run.json")
    assert "As a control" in unwrapped(
        monte("compare", folder / ".benchmarks", "--full").stdout
    )
    (saved,) = (folder / ".benchmarks").rglob("*.json")
    report = json.loads(saved.read_text())
    for row in report["benchmarks"]:  # as if its calls had been 100 times as large
        row["extra_info"]["games"] *= 100
    saved.write_text(json.dumps(report))
    done = suite(
        folder, *FEW, "--benchmark-compare", "--benchmark-compare-fail=min:99%"
    )
    assert "(NOW)" in done.stdout
    assert "Performance has regressed" in done.stdout + done.stderr
    assert "machine_info is different" not in done.stdout + done.stderr


def test_a_wrong_backend_fails_and_leaves_no_row(tmp_path):
    faults = ["WithReplacement", "PlayIsATurnLate", "GoesWrongLater", "Raises"]
    names = [f"faults:{name}" for name in faults]
    names += [
        f"misbehaving:{name}"
        for name in ("RoundedOdds", "ExitsQuietly", "CrashesOnBigDecks")
    ]
    chosen = [f"--backend={name}" for name in ["python", *names]]
    done = suite(
        tmp_path, *chosen, "-k", "scaling or control", "--benchmark-json=run.json"
    )
    text = (tmp_path / "run.json").read_text()
    assert done.returncode == 1
    assert {row["extra_info"]["backend"] for row in json.loads(text)["benchmarks"]} == {
        "python"
    }
    assert sorted(json.loads(text)["monte"]["failed"]) == sorted(names)
    assert (
        "test_scaling[faults:GoesWrongLater-10]"
        in done.stdout.partition("short test summary")[2]
    )
    assert "someone" not in text


def test_merged_rounds_stay_with_their_process(single, tmp_path):
    reports = [json.loads((single[0] / "run.json").read_text()) for _ in range(3)]
    for run, report in enumerate(reports):
        for row in report["benchmarks"]:
            row["stats"]["data"] = [run + 1.0] * (run + 2)
            row["extra_info"]["runs"][0]["rounds"] = run + 2
            row["extra_info"]["verification"] |= {
                "observed": run,
                "games_after": 1 + run // 2,
            }
    del reports[1]["benchmarks"][0]

    rows = sorted(merged(reports).rows, key=lambda row: len(row.rounds))
    assert rows[0].rounds == {0: [1.0] * 2, 2: [3.0] * 4}
    assert rows[1].rounds == {0: [1.0] * 2, 1: [2.0] * 3, 2: [3.0] * 4}
    assert rows[1].stats["median"] == 2.0
    assert rows[1].info.verification.observed == 1.25


def test_wrong_in_one_process_is_wrong_in_all(single):
    good, bad = (json.loads((single[0] / "run.json").read_text()) for _ in range(2))
    bad["monte"]["failed"] = {"python-tuned": "wrong"}
    assert {row.contender for row in merged([good, bad]).rows} == {"python"}
