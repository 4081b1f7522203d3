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
        node_id = row.fullname.replace("::()::", "::")
        path, _, test = node_id.partition("::")
        if not test:
            return cls((row.fullname,), "")
        within_environment = re.split(r"site-packages[\\/]", path)[-1]
        return cls(tuple(re.split(r"[\\/]", within_environment)), test)

    @property
    def within_folder(self) -> "NodeId":
        return NodeId(self.path[-1:], self.test)

    def shortened(self, depth: int) -> str:
        path = "/".join(self.path[-depth:])
        if self.test:
            return f"{path}::{self.test}"
        return path


def name_of_test(row: Row) -> str:
    return NodeId.of(row).test or row.fullname


def name_of_function(row: Row) -> str:
    """Without its file and class, and however its words are joined."""
    qualified, bracket, parameters = name_of_test(row).partition("[")
    function = qualified.rpartition("::")[2]
    return function.casefold().replace("_", "") + bracket + parameters


def path_depths(reports: list[Report]) -> dict[NodeId, int]:
    """How much of its path tells each test from its namesakes in the same report."""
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
    """The ends that tell them apart. A path may merely start further up."""
    if one.test != other.test:
        return one.shortened(1), other.shortened(1)
    from_the_end = zip(reversed(one.path), reversed(other.path), strict=False)
    for depth, (ours, theirs) in enumerate(from_the_end, start=1):
        if ours != theirs:
            return "/".join(one.path[-depth:]), "/".join(other.path[-depth:])
    return None
