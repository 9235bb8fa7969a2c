"""What a table of results shows: never an adapted system without the one that it was adapted from."""

from collections.abc import Mapping
from typing import Any

from farvox.study.plan import Study


def unadapted(study: Study, name: str) -> str | None:
    """The first of the systems that this one continues, if it continues any."""
    chain = [name]
    # A circle is reported elsewhere.
    while (start := study.systems.get(chain[-1], {}).get("start")) in study.systems and start not in chain:
        chain.append(start)
    return chain[-1] if len(chain) > 1 else None


def shown_rows(study: Study, table: Mapping[str, Any]) -> list[str]:
    """An unadapted system that the table does not ask for comes before the first to continue it."""
    asked = table["rows"] or [*study.systems, *study.fusions]
    rows: list[str] = []
    for row in asked:
        if (first := unadapted(study, row)) and first not in [*asked, *rows]:
            rows.append(first)
        rows.append(row)
    return rows


def compared_scores(study: Study, table: Mapping[str, Any], trials: str) -> list[str]:
    """What a table of comparisons shows of a list: its baseline first, or nothing without it."""
    baseline, scores = table["baseline"], study.scores(trials)
    others = [name for name in table["scores"] or scores if name in scores and name != baseline]
    return [baseline, *others] if others and baseline in scores else []


def shown_scores(study: Study, table: Mapping[str, Any], trials: str) -> list[str]:
    rows, backends = shown_rows(study, table), ["", *(table["backends"] or study.backends)]

    def is_shown(name: str) -> bool:
        owner, _, backend = name.partition(".")
        return owner in rows and backend in backends

    return list(filter(is_shown, study.scores(trials))) if trials in (table["trials"] or study.trials) else []
