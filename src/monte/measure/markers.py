"""What a test tells the sweeps, through its markers and parameters.

Sweeps run each test many times, for a few rounds each. Each such time is a visit.
"""

import pytest

from monte.measure.schedule import Visits

# For a test that lets pytest-benchmark choose its rounds.
A_BRIEF_VISIT = {"min_rounds": 2, "max_time": 0.002}


def visits_of(item: pytest.Item, is_quick: bool) -> Visits:
    """The test's `visits` marker. With --quick, its `if_quick` replaces `count`."""
    marker = item.get_closest_marker("visits")
    terms = dict(marker.kwargs) if marker else {}
    if_quick = terms.pop("if_quick", None)
    if is_quick and if_quick is not None:
        terms["count"] = if_quick
    return Visits(**terms)


def parameters_of(item: pytest.Item) -> dict[str, object]:
    return item.callspec.params if hasattr(item, "callspec") else {}


def contender_of(item: pytest.Item) -> str:
    """The name in the test's `contender` marker, or else the test's own name."""
    if marker := item.get_closest_marker("contender"):
        return str(marker.args[0]).format(**parameters_of(item))
    return name_in_file(item)


def name_in_file(item: pytest.Item) -> str:
    return item.nodeid.partition("::")[2]


def make_visits_brief(item: pytest.Item) -> None:
    """Mark the test to take few rounds a visit. Its own marker still wins."""
    own = item.get_closest_marker("benchmark")
    options = A_BRIEF_VISIT | (dict(own.kwargs) if own else {})
    item.add_marker(pytest.mark.benchmark(**options), append=False)
