"""Who is wrong, when some functions differ from some others.

The first function is the reference. Once that is blamed, the next that may be right
stands in for it. A *suspect* is one of several that differ, where we cannot tell which
is wrong.
"""

from scipy.special import ndtri

from monte.checking.functions import pictures
from monte.checking.functions.differences import Difference, Examination
from monte.checking.functions.sampled import SampledFunction
from monte.display.text import listed

SURE = 7  # standard errors at which a difference is seen nine times in ten
LEAST_P_VALUE = 1e-300  # zero would be infinitely many standard errors

# For each function, how it differs from each of its opponents.
Clashes = dict[SampledFunction, dict[SampledFunction, Difference]]


def assign(functions: list[SampledFunction], pairs: list[Examination]) -> list[str]:
    """Blame whoever differs from the most others, until no two left differ.

    A tie favours the reference, and goes first against those that differ from it. A tie
    that nobody else can settle only makes suspects. Returns remarks for the user.
    """
    remarks = []
    while clashes := _clashes_left(functions, pairs):
        most = max(len(opponents) for opponents in clashes.values())
        worst = [function for function in clashes if len(clashes[function]) == most]
        reference = next(
            function for function in functions if function.check.may_be_right
        )
        against_reference = [each for each in worst if reference in clashes[each]]
        # These differ only from others of the worst, so no third party takes a side.
        evenly_matched = [each for each in worst if set(clashes[each]) <= set(worst)]

        if worst == [reference]:
            remarks.append(_alone_disagrees(reference, functions))
            _convict(worst, clashes, functions)
        elif against_reference:
            _convict(against_reference, clashes, functions)
        elif reference in worst:
            tied_with_reference = [each for each in worst if each is not reference]
            _convict(tied_with_reference, clashes, functions)
        elif len(evenly_matched) > 1:
            remarks.append(_mark_as_suspects(evenly_matched, clashes, reference))
        else:
            _convict(worst, clashes, functions)
    return remarks


def _clashes_left(
    functions: list[SampledFunction], pairs: list[Examination]
) -> Clashes:
    """The differences between functions that are not yet blamed or suspected."""
    clashes: Clashes = {function: {} for function in functions}
    for pair in pairs:
        a, b = pair.functions
        if pair.differences and a.check.may_be_right and b.check.may_be_right:
            clashes[a][b] = pair.differences[0]
            clashes[b][a] = pair.differences[0]
    return {function: opponents for function, opponents in clashes.items() if opponents}


def _convict(
    wrong: list[SampledFunction], clashes: Clashes, functions: list[SampledFunction]
) -> None:
    """Give each wrong function its first clash as a fault, and a picture of that.

    The picture compares it with the reference. If it is the reference itself, its
    opponent in that clash is shown instead.
    """
    reference = functions[0]
    for function in wrong:
        opponent, difference = next(iter(clashes[function].items()))
        function.check.faults.append(difference.as_fault_of[function])
        function.check.wrong_output = function.output_names[difference.output]
        compared_with = opponent if function is reference else reference
        function.check.picture = pictures.of_output(
            function,
            compared_with,
            difference.output,
            difference.n,
        )


def _alone_disagrees(
    function: SampledFunction, functions: list[SampledFunction]
) -> str:
    who = function.name
    if function is functions[0]:
        who = f"The reference, {function.name},"
    return f"{who} alone disagrees, so it is wrong, unless all the others are."


def _mark_as_suspects(
    suspects: list[SampledFunction], clashes: Clashes, reference: SampledFunction
) -> str:
    """Mark the functions as suspects, and return a remark that says why.

    They differ, but the reference has too few trials to take a side.
    """
    for function in suspects:
        opponent, difference = next(iter(clashes[function].items()))
        function.check.suspect = True
        function.check.notes.append(difference.as_fault_of[function])
        function.check.shortfall = _shortfall_to_settle(
            difference, function, opponent, reference
        )
    names = listed(function.name for function in suspects)
    return (
        f"{names} differ, so at least one of them is wrong, but {reference.name} has "
        "too few trials to tell which. Giving the expected mean may settle it."
    )


def _shortfall_to_settle(
    difference: Difference,
    a: SampledFunction,
    b: SampledFunction,
    reference: SampledFunction,
) -> float:
    """How many times its trials the reference needs, to see what the two saw.

    A difference in standard errors grows with the square root of the trials.
    """
    one_tail = max(difference.p_value, LEAST_P_VALUE) / 2
    standard_errors = -float(ndtri(one_tail))
    a_trials = a.mean.trials
    b_trials = b.mean.trials
    effective_trials = 1 / (1 / a_trials + 1 / b_trials)
    trials_needed = effective_trials * (SURE / standard_errors) ** 2
    return max(2.0, trials_needed / reference.mean.trials)
