"""The error that a user can mend, and helpers for its wording."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """A fault in a file or a setting. The message names the place and the cause."""


def listed(names: Iterable[object], limit: int = 10, separator: str = ", ") -> str:
    texts = [str(name) for name in names]
    rest = [f"and {len(texts) - limit:,} more"] if len(texts) > limit else []
    return separator.join(texts[:limit] + rest)


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else all of them."""
    choices = list(known)
    if nearest := difflib.get_close_matches(name, choices, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Known: {listed(choices, 20) or 'none'}."
