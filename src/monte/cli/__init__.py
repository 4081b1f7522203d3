"""The `monte` command: its start and its exit statuses."""

import sys

FINE = 0
FINDING = 1  # only ever a command's own: a disagreement, a failure or a slow-down
BAD_INPUT = 2
NO_ANSWER = 2
INTERNAL_ERROR = 3
INTERRUPTED = 130


def main() -> None:
    try:
        # Imported here, so that a Ctrl-C meanwhile gives no traceback.
        from monte.system import signals, streams

        signals.treat_as_ctrl_c()
        streams.prepare()
        from monte.cli.app import app_for

        app = app_for(sys.argv[1:])
        app(prog_name="monte")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        sys.exit(_explain(error))


def _explain(error: Exception) -> int:
    import traceback

    from monte.cli.output import complain
    from monte.system.errors import UsageError

    if isinstance(error, UsageError | OSError):
        complain(str(error))
        return BAD_INPUT
    traceback.print_exception(error)
    complain(
        "internal error. This is a bug in monte, and not in your input. Please report "
        "it, with the traceback above."
    )
    return INTERNAL_ERROR
