"""A test's parameters tell different work apart, and give no hidden value away."""

import json

import pytest

from monte.system.params import digest, jsonable, shareable


def test_only_a_value_that_the_id_shows_is_saved():
    params = {"size": 20, "other": 2, "url": "secret", "flag": True, "list": [20]}
    saved = shareable(params, "20-large-staging-True-list0")
    assert saved == params | {
        key: digest(params[key]) for key in ("other", "url", "list")
    }
    assert "secret" not in json.dumps(saved)


@pytest.mark.parametrize("value", [4, "text", b"bytes", {1, 2}, {(1, 2): 3}, json, len])
def test_a_digest_matches_that_of_a_plain_pytest_benchmark_file(value):
    assert digest(value) == digest(jsonable(value)) == digest(digest(value))
    assert digest(value) != digest("another")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("<module 'json' from '/a/json.py'>", "<module 'json' from '/b/json.py'>"),
        ("<function f at 0x7f01>", "<function f at 0x7f02>"),
        ("{'a', 'b'}", "{'b', 'a'}"),
    ],
)
def test_what_differs_between_processes_does_not_count(one, other):
    assert digest(f"UNSERIALIZABLE[{one}]") == digest(f"UNSERIALIZABLE[{other}]")
