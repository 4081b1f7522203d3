import json
from xml.etree import ElementTree

import pytest
from running import monte, refused, unwrapped

from monte import Game, exact
from monte.cli.options import parse_count


def test_solve_answers_the_puzzle():
    shown = monte("solve").stdout
    assert (
        "Whichever deck you take, you win 541/1815, 29.8%, so decline the bet." in shown
    )
    answer = json.loads(monte("solve", "--json").stdout)
    assert len(answer["matchups"]) == 6
    assert answer["matchups"][0] == {
        "player": "red",
        "dealer": "blue",
        "win": "1274/1815",
        "loss": "541/1815",
        "draw": "0",
    }
    assert answer["counters"] == {"red": "black", "blue": "red", "black": "blue"}


@pytest.mark.parametrize(
    ("arguments", "verdict"),
    [
        (
            ["a=4 4 4 4 0 0", "b=6x3", "--target=1"],
            "Take a and he takes b: you win 2/3, 66.7%, so take the bet.",
        ),
        (["red", "red"], "so the bet is fair."),
        (["red", "red", "--ties=dealer"], "so decline the bet."),
        (
            ["a=2 1 1 1", "b=1", "--target=1"],
            "1/4, 25.0%, lose 0.0% and draw 3/4, 75.0%, so take the bet.",
        ),
    ],
)
def test_the_verdict_follows_from_the_figures(arguments, verdict):
    assert verdict in json.loads(monte("solve", *arguments, "--json").stdout)["verdict"]


def test_simulate_reads_as_the_post_does():
    answer = json.loads(
        monte("simulate", "--games=100,000", "--seed=1", "--json").stdout
    )
    assert answer["seed"] == 1
    assert answer["backend"].endswith("-tuned")
    for each in answer["matchups"]:
        assert each["wins"] + each["losses"] + each["draws"] == each["games"] == 100_000
        assert abs(each["win_rate"] - 0.5) == pytest.approx(0.2019, abs=0.005)
        assert each["std_error"] == pytest.approx(0.00145, abs=0.00001)
    assert len({each["wins"] for each in answer["matchups"]}) == 6
    assert answer["verdict"].endswith("decline the bet.")


def test_the_printed_seed_repeats_the_run():
    shown = monte("simulate", "--games=1k").stdout
    flags = unwrapped(shown).partition("To repeat: ")[2].split()[:4]
    assert monte("simulate", "--games=1k", *flags).stdout == shown


def test_match_ups_of_equal_decks_use_other_streams():
    answer = json.loads(monte("simulate", "red", "red", "--seed=1", "--json").stdout)
    assert answer["matchups"][0]["wins"] != answer["matchups"][1]["wins"]
    assert "too close to call" in answer["verdict"]


def test_a_few_games_decide_nothing():
    assert "too close to call" in unwrapped(
        monte("simulate", "--games=2", "--seed=1").stdout
    )


def test_a_game_too_large_to_solve_is_simulated():
    deck = " ".join(f"8x{rank}" for rank in range(15))
    assert "use simulate" in refused("solve", deck, deck, "--target=60")
    done = monte("simulate", deck, deck, "--target=60", "--games=100", "--json")
    assert json.loads(done.stdout)["matchups"][0]["exact"] is None


@pytest.mark.heavy
def test_an_outside_backend_cannot_spoil_the_json():
    done = monte("simulate", "--backend=faults:Chatty", "--games=10", "--json")
    assert json.loads(done.stdout)["backend"] == "faults:Chatty"


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("1e9", 10**9),
        ("1_000_000", 10**6),
        ("1,000,000", 10**6),
        ("10M", 10**7),
        ("2.5k", 2500),
        ("1.5E3", 1500),
        ("1B", 10**9),
    ],
)
def test_counts_as_people_type_them(text, games):
    assert parse_count("--games", text) == games


@pytest.mark.parametrize(
    "text", ["0", "-5", "1.5", "1.000", "1,5", "1e-3", "1e999", "nan", "1.0001k", ""]
)
def test_bad_counts(text):
    assert "--games" in refused("simulate", f"--games={text}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", "red"], "2 to 20 decks"),
        (["solve", "red", "mine=A B"], "mine: 'B'"),
        (["solve", "red", "999999999xA"], "999999999xA"),
        (["solve", "a=red", "a=blue"], "named 'a'"),
        (["solve", "1 2", "3 4"], "target must be from 1 to 2"),
        (["solve", "--ties=me"], "'me'"),
        (["solve", "--plot=odds.gif"], "odds.gif"),
        (
            ["simulate", "--games=1e15", "--plot=missing/odds.png"],
            "folder does not exist",
        ),
        (["simulate", "--seed=-1"], "--seed"),
        (["simulate", "--scheduler=nonsense::"], "such as tcp://HOST:8786"),
        (["simulate", "--workers=0"], "--workers"),
        (["simulate", "--backend=faults:Raises"], "faults:Raises failed"),
    ],
)
@pytest.mark.heavy
def test_bad_input(arguments, cause):
    assert cause in refused(*arguments)


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?xml")]
)
def test_plot_formats(tmp_path, kind, start):
    assert monte("solve", "--plot", tmp_path / f"odds.{kind}").returncode == 0
    assert (tmp_path / f"odds.{kind}").read_bytes().startswith(start)


def test_names_stay_text(tmp_path):
    done = monte(
        "solve", "[red]$\\x$<b>=red", "\x1b[2J=blue", "--plot", tmp_path / "odds.svg"
    )
    assert "[red]$\\x$<b>" in done.stdout
    assert "\x1b" not in done.stdout
    texts = set(ElementTree.parse(tmp_path / "odds.svg").getroot().itertext())
    assert {"[red]$\\x$<b>", "70.2%", "29.8%"} <= texts


def test_the_solvers_limit_is_for_the_whole_command():
    decks = [" ".join(map(str, range(start, start + 120))) for start in range(20)]
    assert exact.steps(Game(decks[0], decks[1], 30), 10**9) < exact.MAX_STEPS
    assert "380 match-ups are too many" in refused("solve", *decks, "--target=30")


def test_face_cards_are_echoed_as_typed():
    assert "4xA 2xK 9" in monte("solve", "4xA 2xK 9", "blue").stdout
    assert "20 14 12" in monte("solve", "20 14 12", "blue", "--target=1").stdout
