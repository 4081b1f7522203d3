"""pytest's names for tests, such as tests/test_a.py::test_b[1]."""

import re
from collections import defaultdict
from typing import NamedTuple

from monte.reports.model import Report, Row


class NodeId(NamedTuple):
    path: tuple[str, ...]
    test: str

    @classmethod
    def of(cls, row: Row) -> "NodeId":
        """A row's node ID. An installed test's path starts after site-packages."""
        node_id = row.fullname.replace("::()::", "::")  # old pytest's class instances
        path, _, test = node_id.partition("::")
        if not test:  # it is a plain name
            return cls((row.fullname,), "")
        within_environment = re.split(r"site-packages[\\/]", path)[-1]
        return cls(tuple(re.split(r"[\\/]", within_environment)), test)

    @property
    def within_folder(self) -> "NodeId":
        """The same test, with its path cut down to the file's name."""
        return NodeId(self.path[-1:], self.test)

    def shortened(self, depth: int) -> str:
        """The node ID as text, with only the last `depth` parts of its path."""
        path = "/".join(self.path[-depth:])
        if self.test:
            return f"{path}::{self.test}"
        return path


def name_of_test(row: Row) -> str:
    return NodeId.of(row).test or row.fullname


def name_of_function(row: Row) -> str:
    """A loose name for a test: no file, class, capitals or underscores.

    a.py::TestA::test_Big_sum[1] gives testbigsum[1].
    """
    qualified, bracket, parameters = name_of_test(row).partition("[")
    function = qualified.rpartition("::")[2]
    return function.casefold().replace("_", "") + bracket + parameters


def path_depths(reports: list[Report]) -> dict[NodeId, int]:
    """How many parts of its path tell each test from its namesakes in one report."""
    depths: dict[NodeId, int] = defaultdict(lambda: 1)
    for report in reports:
        namesakes = defaultdict(set)
        for node in map(NodeId.of, report.rows):
            namesakes[node.within_folder].add(node)
        for name, nodes in namesakes.items():
            while len({node.shortened(depths[name]) for node in nodes}) < len(nodes):
                depths[name] += 1
    return depths


def difference(one: NodeId, other: NodeId) -> tuple[str, str] | None:
    """The ends of two node IDs that tell them apart, or None if nothing does.

    Paths that differ only in how far up they start count as the same.
    """
    if one.test != other.test:
        return one.shortened(1), other.shortened(1)
    from_the_end = zip(reversed(one.path), reversed(other.path), strict=False)
    for depth, (ours, theirs) in enumerate(from_the_end, start=1):
        if ours != theirs:
            return "/".join(one.path[-depth:]), "/".join(other.path[-depth:])
    return None
