"""How an adapted system's results compare with those of the system that it was adapted from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from farvox.reporting import uncertainty
from farvox.reporting.measures import Result
from farvox.reporting.table import DASH, MINUS, Part, signed

CHANGE = "eer_change_percent"
COLUMNS = ["unadapted", "unadapted_eer_percent", CHANGE]
INTERVAL = [f"{CHANGE}_low", f"{CHANGE}_high"]


def compared(results: Mapping[str, Result], rows: Sequence[Mapping[str, Any]]) -> dict[str, Result]:
    """One list's results by score file. An adapted system's gain COLUMNS, for the same back end."""
    unadapted = {row["name"]: row["unadapted"] for row in rows}
    found = dict(results)
    for name, result in results.items():
        system, _, backend = name.partition(".")
        if first := unadapted[system]:
            before = results[f"{first}.{backend}"]["eer_percent"]
            change = 100 * (result["eer_percent"] / before - 1) if before else None
            found[name] = result | {"unadapted": first, "unadapted_eer_percent": before, CHANGE: change}
            if ends := uncertainty.change_percent(result, results[f"{first}.{backend}"], "eer"):
                found[name] |= dict(zip(INTERVAL, ends, strict=True))
    return found


def shown_change(change: float | str | None) -> str:
    """A published figure is text, and keeps its digits."""
    if change is None:
        return DASH
    text = change.replace("-", MINUS) if isinstance(change, str) else signed(change, 1)
    return f"{text} %"


def change_part(figures: Mapping[str, Any], key: str = CHANGE) -> Part:
    ends = uncertainty.interval(figures, key) or ()
    return Part(shown_change(figures.get(key)), interval=" to ".join(signed(end, 1) for end in ends))


def legend(rows: Sequence[Mapping[str, Any]]) -> str:
    labels, adapted = {row["name"]: row["label"] for row in rows}, defaultdict(list)
    for row in rows:
        if row["unadapted"]:
            adapted[row["unadapted"]].append(row["label"])
    pairs = [
        f"{labels[first]} (for {'; '.join(names)})" if len(adapted) > 1 else labels[first]
        for first, names in adapted.items()
    ]
    return (
        f"The EER change is relative to the unadapted system: {' and '.join(pairs)}. "
        "It may be chance if its interval holds zero."
    )
