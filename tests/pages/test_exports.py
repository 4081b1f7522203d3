import csv
import io
from xml.etree import ElementTree

import pytest
from made_up import FAMILY_26, FORMAT_1, foreign, save, usual
from running import compared, monte, refused


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?xml")]
)
def test_plot(tmp_path, kind, start):
    assert (
        monte("compare", FORMAT_1, "--plot", tmp_path / f"chart.{kind}").returncode == 0
    )
    assert (tmp_path / f"chart.{kind}").read_bytes().startswith(start)


def test_the_chart_shows_changes_and_names_the_reports(tmp_path):
    monte("compare", FORMAT_1, FAMILY_26, "--plot", tmp_path / "chart.svg")
    text = " ".join(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())
    for words in (
        "to zen5",
        "numba-tuned (long games)",
        "20.5 ns to 13.2 ns, 1.55x faster",
    ):
        assert words in text


def test_outputs_are_checked_first(tmp_path):
    assert ".png, .svg or .pdf" in refused(
        "compare", FORMAT_1, "--plot", tmp_path / "x.html"
    )
    assert "--plot draws a chart" in refused(
        "compare", FORMAT_1, "--html", tmp_path / "x.png"
    )
    assert "choose one" in refused("compare", FORMAT_1, "--csv", "--json")
    assert "nothing to plot" in refused(
        "compare", *save(tmp_path / "a", a=foreign({})), "--plot", tmp_path / "x.png"
    )
    assert not list(tmp_path.glob("x.*"))


def test_csv_has_a_line_for_each_report_and_benchmark():
    lines = list(
        csv.DictReader(
            io.StringIO(monte("compare", FORMAT_1, FAMILY_26, "--csv").stdout)
        )
    )
    assert len(lines) == 121 + 106
    name = "test_throughput[numba-puzzle]"
    (line,) = (
        each for each in lines if (each["report"], each["benchmark"]) == ("zen5", name)
    )
    (row,) = (
        each for each in compared(FORMAT_1, FAMILY_26)["rows"] if each["name"] == name
    )
    assert [float(line[key]) for key in ("time", "time_ratio", "median")] == [
        row[key][1] for key in ("times", "time_ratios", "medians")
    ]
    assert (
        float(line["speedup_low"])
        < float(line["speedup"])
        < float(line["speedup_high"])
    )


def test_a_name_never_becomes_a_formula(tmp_path):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", 'a,"b"\n=c']
    paths = save(
        tmp_path, a=foreign(dict.fromkeys(names, 1)), b=usual(label="=HYPERLINK(1)")
    )
    lines = list(csv.reader(io.StringIO(monte("compare", *paths, "--csv").stdout)))
    assert [line[1] for line in lines[1:7]] == [
        "'=1+1",
        "'+1",
        "'-1",
        "'@SUM(A1)",
        "'=1",
        'a,"b"\\n=c',
    ]
    assert lines[-1][0] == "'=HYPERLINK(1)"


def test_markdown_starts_with_the_answer():
    text = monte("compare", FORMAT_1, FAMILY_26, "--markdown").stdout
    assert text.startswith("### The answer\n\n**zen5** is 1.29 times as fast")


def test_markdown_fits_a_comment_by_keeping_the_largest_changes(tmp_path):
    names = [f"tests/test_speed.py::test_some_operation[case-{i}]" for i in range(3000)]
    a = foreign(dict.fromkeys(names, 1))
    b = foreign({x: 1 + i / 1000 for i, x in enumerate(names)})
    text = monte("compare", *save(tmp_path, a=a, b=b), "--markdown").stdout
    kept = sum(line.startswith("| `test") for line in text.splitlines())
    assert 40_000 < len(text) < 65_536
    assert f"... {3000 - kept:,} more" in text
    assert f"case-{3000 - kept}]" in text
    assert f"case-{2999 - kept}]" not in text


def test_markdown_neither_notifies_nor_links(tmp_path):
    paths = save(tmp_path, a=foreign({"by @name, for #12": 1, "a`b @c`": 2}))
    text = monte("compare", *paths, "--markdown").stdout
    assert "| by `@name`, for `#12` |" in text
    assert "| `` a`b `` `` @c` `` |" in text


def test_markdown_fits_whatever_the_names(tmp_path):
    paths = save(tmp_path, a=foreign({"é" * 70_000: 1}), b=foreign({"é" * 70_000: 2}))
    text = monte("compare", *paths, "--markdown").stdout
    assert len(text) < 65_536
    assert "**a** is 2.00 times as fast as **b**" in text
