"""Trying outside backends in a fresh process, where even their import cannot take us down."""

from functools import partial

from monte import fresh
from monte.backends import backend_names, load_backend


def require_loadable(names: list[str]) -> dict[str, str]:
    """Refuse a name that does not load. Return why any crashed or hung, which is a finding."""
    failed = {}
    for name in dict.fromkeys(names):
        if name not in backend_names():
            try:
                refusal = fresh.call(partial(_try_to_load, name))
            except fresh.Lost as lost:
                failed[name] = f"backend {name} failed: while it was imported, {lost}"
            else:
                if refusal:
                    raise ValueError(refusal)
    return failed


def _try_to_load(name: str) -> str:
    fresh.pulse(name)
    try:
        load_backend(name)
    except (ValueError, TypeError) as error:
        return str(error)
    return ""
