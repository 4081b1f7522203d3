"""Who is wrong, when two functions differ.

The first function is the reference, and the others are its ports. The reference is the
specification, so a port that differs from it is wrong, however many others do too.
"""

from scipy.special import ndtri

from monte.display.text import listed
from monte.racing.checking import pictures
from monte.racing.checking.differences import Examination
from monte.racing.checking.sampled import SampledFunction

DETECTED = 7  # standard errors at which a difference is seen nine times in ten
LEAST_P_VALUE = 1e-300  # zero would be infinitely many standard errors


def against_the_reference(pairs: list[Examination]) -> None:
    """Fault each port that differs from the reference."""
    for pair in _unsettled(pairs):
        first, second = pair.functions
        if first.is_reference:
            _convict(second, pair)


def among_ports(
    functions: list[SampledFunction], pairs: list[Examination]
) -> list[str]:
    """Deal with ports that differ from each other, though none does from the reference.

    Fast ports have more trials than the reference, so they can show a smaller fault.
    But ports are often copied from each other, so none of them agrees until the
    reference has trials enough to take a side. Returns remarks for the user.
    """
    disputes = _unsettled(pairs)
    if not disputes:
        return []
    disputes_of = {
        function: its_disputes
        for function in functions
        if (its_disputes := [pair for pair in disputes if function in pair.functions])
    }
    in_every_dispute = [each for each in disputes_of if disputes_of[each] == disputes]
    has_one_culprit = len(in_every_dispute) == 1
    first = functions[0]
    for function, (dispute, *_) in disputes_of.items():
        if has_one_culprit and function in in_every_dispute:
            _convict(function, dispute)
            continue
        function.check.is_disputed = True
        function.check.suspect = not has_one_culprit
        function.check.notes.append(dispute.differences[0].as_fault_of[function])
        if first.is_reference and first.check.may_be_right:
            function.check.shortfall = _shortfall_to_settle(dispute, reference=first)
    names = listed(function.name for function in disputes_of)
    return [
        f"{names} do not all agree with each other, so at least one is wrong. Ports "
        "may share a bug, so only the reference or the expected mean can settle which."
    ]


def _unsettled(pairs: list[Examination]) -> list[Examination]:
    """The pairs that differ, and in which neither function is yet at fault."""
    return [pair for pair in pairs if pair.differences and pair.all_may_be_right]


def _convict(function: SampledFunction, pair: Examination) -> None:
    """Give it the pair's first difference as a fault, and a picture of that."""
    [other] = [each for each in pair.functions if each is not function]
    difference = pair.differences[0]
    draw = pictures.of_means if difference.in_the_spread else pictures.of_output
    function.check.faults.append(difference.as_fault_of[function])
    function.check.wrong_output = function.output_names[difference.output]
    function.check.picture = draw(function, other, difference.output, difference.n)


def _shortfall_to_settle(dispute: Examination, reference: SampledFunction) -> float:
    """How many times its trials the reference needs, to see what two ports saw.

    A difference in standard errors grows with the square root of the trials.
    """
    one_tail = max(dispute.differences[0].p_value, LEAST_P_VALUE) / 2
    standard_errors = -float(ndtri(one_tail))
    a_trials, b_trials = (function.mean.trials for function in dispute.functions)
    effective_trials = 1 / (1 / a_trials + 1 / b_trials)
    trials_needed = effective_trials * (DETECTED / standard_errors) ** 2
    return max(2.0, trials_needed / reference.mean.trials)
