"""What a test tells the sweeps, through its markers and parameters.

Sweeps run each test many times, for a few rounds each. Each such time is a visit.
"""

import pytest

from monte.measure.schedule import Visits


def asks_for_visits(item: pytest.Item) -> bool:
    return item.get_closest_marker("visits") is not None


def names_its_contender(item: pytest.Item) -> bool:
    return item.get_closest_marker("contender") is not None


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
    """The name in the test's `contender` marker, or else the test's own id."""
    if marker := item.get_closest_marker("contender"):
        return str(marker.args[0]).format(**parameters_of(item))
    return item.nodeid


def name_in_file(item: pytest.Item) -> str:
    return item.nodeid.partition("::")[2]
