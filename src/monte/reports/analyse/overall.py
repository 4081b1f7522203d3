"""How a whole report stands against the baseline. `index` is always that report's."""

import math
from collections import defaultdict
from dataclasses import replace
from statistics import fmean

from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Code, Match, code_in
from monte.reports.model import Row
from monte.stats.estimates import (
    Estimate,
    Time,
    cautious_mean,
    geometric_mean,
    ratio_between,
    typical,
)


def shared(comparison: Comparison, index: int) -> list[Match]:
    """The matches for which both have a time."""
    matches = comparison.matches
    return [match for match in matches if match.base == 0 and index in match.ratios]


def main_matches(comparison: Comparison, index: int) -> list[Match]:
    """The shared throughput rows, or failing those, any."""
    matches = shared(comparison, index)
    main = [match for match in matches if comparison.baseline.is_throughput(match.row)]
    return main or matches


def headline_matches(comparison: Comparison, index: int) -> list[Match]:
    """Of the main ones, those that timed the same code, if any did."""
    matches = main_matches(comparison, index)
    same = []
    for match in matches:
        if code_in(match.pair(index)) is Code.SAME:
            same.append(match)
    return same or matches


def by_contender(comparison: Comparison, index: int) -> dict[str, list[Match]]:
    """The main matches, in our usual order of contenders."""
    matches = defaultdict(list)
    for match in main_matches(comparison, index):
        if match.row.contender:
            matches[match.row.contender].append(match)
    names = sorted(matches, key=comparison.baseline.place)
    return {name: matches[name] for name in names}


def mean_ratio(matches: list[Match], index: int) -> Estimate:
    """The geometric mean of the ratios."""
    pairs = [match.pair(index) for match in matches]
    if all(pair.took_turns for pair in pairs):
        return cautious_mean([match.ratios[index] for match in matches])
    base = geometric_mean([pair.base.time for pair in pairs])
    other = geometric_mean([pair.other.time for pair in pairs])
    return ratio_between(other, base)


def time_ratio(comparison: Comparison, index: int) -> Estimate | None:
    """The headline figure."""
    matches = headline_matches(comparison, index)
    if matches:
        return mean_ratio(matches, index)
    return None


def mean_of_medians(comparison: Comparison, index: int) -> Estimate | None:
    """The geometric mean of the ratios of medians, over every shared row."""
    pairs = [match.pair(index) for match in shared(comparison, index)]
    if not pairs:
        return None
    ratios = [pair.other.median / pair.base.median for pair in pairs]
    log = fmean(map(math.log, ratios))
    base = geometric_mean([_typical_time(pair.base) for pair in pairs])
    other = geometric_mean([_typical_time(pair.other) for pair in pairs])
    if index > 0 and base.between_processes and other.between_processes:
        return replace(ratio_between(other, base), log=log)
    return Estimate(log)


def _typical_time(row: Row) -> Time:
    return typical(row.rounds or row.medians, row.info.games)


def mean_times(comparison: Comparison) -> dict[str, Time]:
    """By label, over the rows that are shared by every report that shares any."""
    sharing = {}
    for index in range(len(comparison.reports)):
        if matches := headline_matches(comparison, index):
            sharing[index] = set(matches)
    in_all = []
    for match in comparison.matches:
        if all(match in matches for matches in sharing.values()):
            in_all.append(match)
    if not in_all:
        return {}
    means = {}
    for index in sharing:
        times = [match.pair(index).other.time for match in in_all]
        means[comparison.reports[index].label] = geometric_mean(times)
    return means
