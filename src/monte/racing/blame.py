"""Who is wrong, when some ports differ from some others."""

from scipy.special import ndtri

from monte.display.text import listed
from monte.racing import pictures
from monte.racing.differences import Difference, Examination
from monte.racing.ports import Port

SURE = 7  # standard errors at which a difference is seen nine times in ten

# For each port, how it differs from each of its opponents.
Clashes = dict[Port, dict[Port, Difference]]


def assign(ports: list[Port], pairs: list[Examination]) -> list[str]:
    """Take out whoever clashes with the most others, until none do. Returns remarks."""
    remarks = []
    while clashes := _clashes_left(ports, pairs):
        most = max(len(opponents) for opponents in clashes.values())
        worst = []
        for port in clashes:
            if len(clashes[port]) == most:
                worst.append(port)
        reference = next(port for port in ports if port.check.may_be_right)
        opposing_it = [port for port in worst if reference in clashes[port]]
        evenly_matched = []
        for port in worst:
            if set(clashes[port]) <= set(worst):
                evenly_matched.append(port)

        if worst == [reference]:
            remarks.append(_alone_disagrees(reference, ports))
            _convict(worst, clashes, ports)
        elif opposing_it:  # a tie favours the reference
            _convict(opposing_it, clashes, ports)
        elif len(evenly_matched) > 1 and reference not in worst:
            remarks.append(_suspect(evenly_matched, clashes, reference))
        else:
            _convict([port for port in worst if port is not reference], clashes, ports)
    return remarks


def _clashes_left(ports: list[Port], pairs: list[Examination]) -> Clashes:
    clashes: Clashes = {port: {} for port in ports}
    for pair in pairs:
        a, b = pair.ports
        if pair.differences and a.check.may_be_right and b.check.may_be_right:
            clashes[a][b] = pair.differences[0]
            clashes[b][a] = pair.differences[0]
    return {port: opponents for port, opponents in clashes.items() if opponents}


def _convict(wrong: list[Port], clashes: Clashes, ports: list[Port]) -> None:
    for port in wrong:
        opponent, difference = next(iter(clashes[port].items()))
        port.check.faults.append(difference.words[port])
        port.check.wrong_output = port.output_names[difference.output]
        model = opponent if port is ports[0] else ports[0]
        port.check.picture = pictures.of_output(
            port,
            model,
            difference.output,
            difference.n,
        )


def _alone_disagrees(port: Port, ports: list[Port]) -> str:
    who = port.name
    if port is ports[0]:
        who = f"The reference, {port.name},"
    return f"{who} alone disagrees, so it is wrong, unless all the others are."


def _suspect(suspects: list[Port], clashes: Clashes, reference: Port) -> str:
    """The reference has too few trials to take a side."""
    for port in suspects:
        opponent, difference = next(iter(clashes[port].items()))
        port.check.suspect = True
        port.check.notes.append(difference.words[port])
        port.check.shortfall = _to_settle(difference, port, opponent, reference)
    names = listed(port.name for port in suspects)
    return (
        f"{names} differ, so at least one of them is wrong, but {reference.name} has "
        "too few trials to tell which. Giving the expected mean may settle it."
    )


def _to_settle(
    difference: Difference,
    a: Port,
    b: Port,
    reference: Port,
) -> float:
    """How many times its trials the reference needs, to see what the two saw."""
    one_tail = max(difference.p_value, 1e-300) / 2
    standard_errors = -float(ndtri(one_tail))
    a_trials = a.mean.trials
    b_trials = b.mean.trials
    their_trials = 1 / (1 / a_trials + 1 / b_trials)
    needed = their_trials * (SURE / standard_errors) ** 2
    return max(2.0, needed / reference.mean.trials)
