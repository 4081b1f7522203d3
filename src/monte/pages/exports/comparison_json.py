"""A comparison as the document that `--json` prints."""

from monte.display.text import plain
from monte.pages.parts import gate as gate_words
from monte.pages.parts import notes
from monte.reports.analyse import cautions, overall, ranking, setups, speedups
from monte.reports.analyse.changes import Change, shared
from monte.reports.analyse.comparison import RANKED, Comparison
from monte.reports.analyse.gate import Gate, Verdict
from monte.reports.analyse.matching import Code, Match, code_in
from monte.reports.analyse.ratios import Pair, quartile_spread
from monte.reports.analyse.unmatched import unmatched
from monte.reports.model import Report, Row
from monte.schema import Document, Slowdown
from monte.stats.estimates import Estimate, Interval
from monte.stats.significance import Direction


def as_data(comparison: Comparison, gate: Gate | None) -> Document:
    indices = range(len(comparison.reports))
    warnings = notes.warnings(cautions.about_comparison(comparison))
    return {
        "reports": [_report(comparison, index) for index in indices],
        "differences": _differences(comparison.reports),
        "rows": [_row(comparison, match, gate) for match in comparison.matches],
        "swaps": _swaps(comparison),
        "not_compared": [
            {"reason": plain(notes.cause(finding, {})), "rows": finding.names}
            for finding in unmatched(comparison, comparison.matches)
        ],
        "warnings": list(map(plain, warnings)),
        "gate": _gate(gate) if gate else None,
    }


def estimate(figure: Estimate | None) -> Document | None:
    if figure is None:
        return None
    return {"value": figure.value, "interval": interval(figure)}


def interval(figure: Estimate | None) -> Interval | None:
    if figure and figure.has_interval:
        return figure.interval()
    return None


def _differences(reports: list[Report]) -> setups.Facts:
    facts = setups.recorded_facts(reports)
    differences = {
        name: values for name, values in facts.items() if len(set(values)) > 1
    }
    if set(setups.known_to_differ(facts)) & set(setups.CPU_DETAILS):
        differences["CPU"] = [report.cpu for report in reports]
    return differences


def _swaps(comparison: Comparison) -> list[Document]:
    return [
        {
            "group": swap.group,
            "backends": [swap.first, swap.second],
            "first_faster_in": swap.ahead,
            "second_faster_in": swap.behind,
        }
        for swap in ranking.swaps(comparison.reports)
    ]


def _gate(gate: Gate) -> Document:
    return {
        "status": gate.status,
        "problems": gate_words.problems(gate),
        "answer": plain(" ".join(gate_words.sentences(gate))),
        "baseline": gate.comparison.baseline.label,
        "limit": gate.percent,
        "slower": gate.count(Verdict.SLOWER),
        "inconclusive": gate.count(Verdict.INCONCLUSIVE),
        "missing": gate.missing,
    }


def _row(comparison: Comparison, match: Match, gate: Gate | None) -> Document:
    """Each list has an entry for each report."""
    indices = range(len(match.rows))
    first = match.rows[0]
    ratios = [match.ratios.get(index) for index in indices]
    intervals = [interval(ratio) for ratio in ratios]
    intervals[match.base] = None
    data: Document = {
        "name": match.name,
        "times": [_time(row) for row in match.rows],
        "time_ratios": [ratio.value if ratio else None for ratio in ratios],
        "time_ratio_intervals": intervals,
        "directions": [_direction(match, index) for index in indices],
        "code": [_code(match.rows[match.base], row) for row in match.rows],
        "medians": [row.median if row else None for row in match.rows],
        "ratios": [_ratio_of_medians(first, row) for row in match.rows],
        "spreads": [None] + [_spread(first, row) for row in match.rows[1:]],
        "causes": _causes(comparison.slowdown_in(match)),
    }
    if match.typical_ratios:
        typical = [match.typical_ratios.get(index) for index in indices]
        data["typical_ratios"] = [estimate(ratio) for ratio in typical]
    if gate:
        data["verdicts"] = [
            gate.verdicts.get(Change(index, match)) for index in indices
        ]
    return data


def _direction(match: Match, index: int) -> Direction | None:
    if index == match.base or index not in match.ratios:
        return None
    return Change(index, match).direction


def _causes(slowdown: Slowdown | None) -> list[Document]:
    keys = ("function", "file", "line", "share", "calls")
    found = slowdown.causes if slowdown else []
    return [{key: getattr(cause, key) for key in keys} for cause in found]


def _time(row: Row | None) -> float | None:
    if row is None:
        return None
    if row.took_time:
        return row.time.value
    return 0.0


def _code(base: Row | None, row: Row | None) -> Code | None:
    if base and row:
        return code_in(Pair(base, row))
    return None


def _ratio_of_medians(first: Row | None, row: Row | None) -> float | None:
    if first and first.took_time and row:
        return row.median / first.median
    return None


def _spread(first: Row | None, row: Row | None) -> Interval | None:
    if first and row:
        return quartile_spread(Pair(first, row))
    return None


def _report(comparison: Comparison, index: int) -> Document:
    report = comparison.reports[index]
    medians = overall.mean_of_medians(comparison, index)
    time_ratio = overall.time_ratio(comparison, index)
    if time_ratio and report is comparison.baseline:
        time_ratio = Estimate(log=0)
    return {
        "label": report.label,
        "path": report.path,
        "facts": report.facts,
        "processes": report.processes,
        "time_ratio": estimate(time_ratio),
        "common_rows": len(shared(comparison, index)),
        "geometric_mean": medians.value if medians else None,
        "geometric_mean_interval": interval(medians),
        "control": estimate(speedups.control(report)),
        "backends": _contenders(report),
        "failed": report.header.failures_in_words(),
    }


def _contenders(report: Report) -> list[Document]:
    contenders = []
    for group in report.groups(*RANKED):
        gains = speedups.speedups_in(report, group)
        for name, row in report.by_contender(group).items():
            figures = {
                "group": group,
                "name": name,
                "time": estimate(row.time.estimate()),
                "speedup": estimate(gains.get(name)),
            }
            contenders.append(figures)
    return contenders
