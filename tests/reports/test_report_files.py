"""Files as people have them, and text that must stay text."""

import copy
import json
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import foreign, report, row, save, usual
from running import monte, refused

from monte.reports.read.load import MAX_BYTES


def labels(*paths):
    return [
        r["label"]
        for r in json.loads(monte("compare", *paths, "--json").stdout)["reports"]
    ]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]
)
def test_encodings(tmp_path, encoding):
    text = json.dumps(usual(label="Büro 東京"), indent=2, ensure_ascii=False).replace(
        "\n", "\r\n"
    )
    (tmp_path / "a.json").write_bytes(text.encode(encoding))
    assert labels(tmp_path / "a.json") == ["Büro 東京"]


def test_whole_numbers_written_with_a_point(tmp_path):
    document = json.loads(json.dumps(usual()), parse_int=float)
    assert "100x" in monte("compare", *save(tmp_path, a=document)).stdout


def test_the_order_of_keys_changes_nothing(tmp_path):
    text = json.dumps(usual(label="mine"))
    backwards = json.loads(text, object_pairs_hook=lambda pairs: dict(reversed(pairs)))
    in_order = json.loads(text, object_pairs_hook=lambda pairs: dict(sorted(pairs)))
    paths = save(tmp_path, a=json.loads(text), b=backwards, c=in_order)
    first, *others = (monte("compare", path).stdout for path in paths)
    assert "100x" in first
    assert others == [first, first]


def test_every_report_gets_its_own_label(tmp_path):
    paths = []
    for folder in (tmp_path / "laptop", tmp_path / "server"):
        folder.mkdir()
        paths += save(folder, run=usual())
    assert labels(*paths) == labels(tmp_path) == ["run (laptop)", "run (server)"]
    assert labels(paths[0], paths[0]) == ["run", "run (2)"]
    same = save(tmp_path, old=usual(label="ci"), new=usual(label="ci"))
    assert labels(*same) == ["ci (old)", "ci (new)"]


def with_time(time):
    return json.dumps(foreign({"t": time})).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (json.dumps(usual()).encode()[:200], "truncated"),
        (b"name,min\n", "not a JSON report"),
        (b"\x89PNG\r\n\x1a\n", "not whole UTF-8"),
        (b"[1]", "not a pytest-benchmark report"),
        (b'{"name": "package"}', "not a pytest-benchmark report"),
        (b'{"monte": {"format": 3}}', "format 3 is newer"),
        (with_time(float("nan")), "stats.median is nan"),
        (with_time(float("inf")), "stats.median is inf"),
        (with_time(-1), "stats.median is negative"),
        (with_time("fast"), "stats.median is 'fast'"),
        (with_time(True), "stats.median is True"),
        (with_time(None), "stats.median is missing"),
        (
            json.dumps(usual()).replace('"data": [', '"data": [NaN, ').encode(),
            "data is nan",
        ),
        (
            json.dumps(usual()).replace('"data": [', '"data": [1.0, ').encode(),
            "runs count 200",
        ),
        (b"[" * 100_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(tmp_path, content, cause):
    (tmp_path / "bad.json").write_bytes(content)
    line = refused("compare", *save(tmp_path, good=usual()), tmp_path / "bad.json")
    assert "bad.json" in line
    assert cause in line


def test_mistyped_and_oversized(tmp_path):
    assert "holds no .json" in refused("compare", tmp_path)
    assert "lpatop.json: no such file" in refused(
        "compare", *save(tmp_path, a=usual()), "lpatop.json"
    )
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert "256 MB" in refused("compare", tmp_path / "big.json")


def places(node, path=()):
    yield path
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(min(len(node), 3)):
            yield from places(node[key], (*path, key))


WHOLE = report(
    row("python", 1e-5),
    row("numba", 1e-7),
    row("python", 0.1, group="startup", games=1),
    conditions=[{"busy": 0.1, "fixed_loop": [0.1]}],
    failed={"numpy": "wrong"},
    machine={"simd": "avx2"},
)
ODD = [None, 0, -1, 1e300, 1e-300, 10**40, 0.5, "", "x", True, [], [0], {}, {"x": 1}]


@settings(max_examples=50)
@given(st.sampled_from(list(places(WHOLE))[1:]), st.sampled_from(ODD))
def test_no_damage_gives_a_traceback(tmp_path_factory, path, value):
    node = damaged = copy.deepcopy(WHOLE)
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    a, b = save(tmp_path_factory.getbasetemp(), a=WHOLE, b=damaged)
    for arguments in (
        [b],
        [b, a, "--fail-slower=5"],
        [a, b, "--json"],
        [a, b, "--csv"],
    ):
        done = monte("compare", *arguments)
        assert "Traceback" not in done.stderr
        assert done.stdout or "b.json: " in done.stderr, done.stderr


@pytest.mark.parametrize("name", ["a.json", "a.JSON", "a.html", "a"])
def test_html_never_overwrites_a_report(tmp_path, name):
    content = json.dumps(usual()).encode("utf-16")
    (tmp_path / name).write_bytes(content)
    assert "report" in refused(
        "compare", "--html", tmp_path / name, *save(tmp_path, b=usual())
    )
    assert (tmp_path / name).read_bytes() == content


def test_labels_and_names_stay_text(tmp_path):
    label = "<script>$\\x$|[red]*\x1b[2J\n\ud800"
    hostile = report(
        row("python", 1e-5), row("<img src=x>", 1e-7), label=label, cpu="<u>"
    )
    paths = save(tmp_path, a=hostile, b=usual(), c=foreign({"<i>t</i>": 1}))

    shown = monte("compare", paths[0], "--full", "--html", tmp_path / "page.html")
    assert "<script>$\\x$|[red]*\\x1b[2J\\n\\ud800" in shown.stdout
    markdown = monte(
        "compare", *paths, "--markdown", "--html", tmp_path / "page.html"
    ).stdout
    assert not re.search(r"[<*$]|(?<!\\)\|\[", re.sub(r"`[^`]+`|\*\*", "", markdown))
    assert "`\\|`[red]*" in markdown

    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert not re.search("<script|<img src=x|<u>|<i>|\x1b", page)
    assert "<b>&lt;script&gt;$" in page
    monte("compare", *paths[:2], "--plot", tmp_path / "chart.svg")
    chart = ElementTree.parse(tmp_path / "chart.svg").getroot()
    assert "<script>$\\x$" in "".join(chart.itertext())
