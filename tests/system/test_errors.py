"""Bad input gets one line and exit status 2. A bug of ours looks like one."""

import pytest
from running import monte

from monte import exact
from monte.system import heartbeat, isolation
from monte.system.errors import ContenderError, InternalError


@pytest.mark.parametrize("bug", [KeyError("x"), ValueError("math domain error")])
def test_an_internal_error_says_so_with_its_traceback(monkeypatch, bug):
    def solve(game):
        raise bug

    monkeypatch.setattr(exact, "solve", solve)
    done = monte("solve")
    assert done.returncode == 3
    assert "Traceback" in done.stderr
    assert "internal error" in done.stderr.splitlines()[-1]


@pytest.mark.heavy
def test_our_bug_in_a_worker_keeps_its_traceback():
    with pytest.raises(InternalError, match=r"(?s)Traceback.*ZeroDivisionError"):
        isolation.call(lambda: 1 / 0)


@pytest.mark.heavy
def test_a_contenders_bug_in_a_worker_is_its_own():
    def work():
        heartbeat.beat("theirs")
        return 1 / 0

    with pytest.raises(ContenderError, match="ZeroDivisionError") as caught:
        isolation.call(work)
    assert caught.value.who == "theirs"
