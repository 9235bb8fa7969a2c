"""How much each set holds, and what is made of it."""

import contextlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from farvox import audio, seeds, tabular
from farvox.data.recordings import LOCATION, location, speaker_column, with_speakers
from farvox.errors import InputError
from farvox.reporting.table import DASH, Grid, Row, Table

SAMPLED_UTTERANCES = 200
SIZES = ["speakers", "utterances", "recordings"]


def data_table(settings: Mapping[str, Any]) -> Table:
    within = {f"in_{other['name']}": _groups(other) for other in settings["within"]}
    copied = [(copy["effects"], _groups(copy)) for copy in settings["copies"]]
    records, tables = [], []
    for one in settings["sets"]:
        whole = tabular.read(Path(one["file"]))
        recordings = with_speakers(whole.select(["id", "group", *LOCATION]), speaker_column(whole))
        tables.append(recordings)
        record = {"set": one["name"], "label": one["label"]} | _sizes(recordings)
        record |= _hours(recordings, seeds.generator(settings["seed"], "hours", one["name"]))
        records.append(record | _uses(recordings, copied, within))
    rows = [_row(record, list(within)) for record in records]
    if total := _total(records, tabular.concatenate(tables), list(within)):
        rows.append(_row(total, list(within), "total"))

    holders = [f"In {other['label']}" for other in settings["within"]]
    header = Row.of("Set", "Speakers", "Utterances", "Recordings", "Hours", "Augmented copies", *holders)
    notes = [
        "An utterance is one recording, or several if its channels are listed apart. Hours count it once."
    ]
    if within:
        notes.append("The last columns count a row's utterances in other sets, without their copies.")
    if any(record.get("estimated") for record in records):
        notes.append(f"≈ Estimated from {SAMPLED_UTTERANCES} utterances.")
    columns = ["set", "label", *SIZES, "hours", "estimated", "copies", "effects", *within]
    return Table(settings["caption"], [Grid([header], rows)], notes, columns, records)


def _groups(one: Mapping[str, Any]) -> pa.Array:
    return pc.unique(tabular.read(Path(one["file"]))["group"])


def _sizes(recordings: pa.Table) -> dict[str, Any]:
    speakers, utterances = (pc.count_distinct(recordings[name]).as_py() for name in ("speaker", "group"))
    return {"speakers": speakers or None, "utterances": utterances, "recordings": len(recordings)}


def _hours(recordings: pa.Table, rng: np.random.Generator) -> dict[str, Any]:
    """Lengths that are not listed are found by reading a sample. Nothing if none of it can be read."""
    utterances = recordings.take(tabular.first_rows(recordings["group"]))
    listed = pc.sum(pc.subtract(utterances["end"], utterances["start"].fill_null(0)), min_count=0).as_py()
    unlisted = utterances.filter(pc.is_null(utterances["end"]))
    sample = np.sort(rng.choice(len(unlisted), min(len(unlisted), SAMPLED_UTTERANCES), replace=False))
    lengths = []
    for row in tabular.rows(unlisted.take(sample)):
        # The features stage reports such recordings by name.
        with contextlib.suppress(InputError):
            _, blocks = next(audio.stream(*location(row)))
            lengths.append(sum(map(len, blocks)) / audio.RATE)
    if len(unlisted) and not lengths:
        return {}
    seconds = listed + len(unlisted) * sum(lengths) / max(len(lengths), 1)
    return {"hours": seconds / 3600, "estimated": len(unlisted) > SAMPLED_UTTERANCES}


def _uses(
    recordings: pa.Table, copied: Sequence[tuple[str, pa.Array]], within: Mapping[str, pa.Array]
) -> dict[str, Any]:
    groups = pc.unique(recordings["group"])

    def shared(others: pa.Array) -> int:
        return pc.is_in(others, value_set=groups).true_count

    copies: Counter[str] = Counter()
    for effects, sources in copied:
        copies += {effects: shared(sources)}
    counts = {column: shared(others) for column, others in within.items()}
    return {"copies": copies.total(), "effects": "; ".join(copies)} | counts


def _total(records: Sequence[Mapping[str, Any]], together: pa.Table, within: Sequence[str]) -> dict[str, Any]:
    """Nothing for one set, or for sets that overlap."""
    total = _sizes(together) | {"label": "Total", "effects": ""}
    if len(records) == 1 or total["utterances"] < sum(record["utterances"] for record in records):
        return {}
    for column in ("hours", "copies", *within):
        if all(column in record for record in records):
            total[column] = sum(record[column] for record in records)
    return total | {"estimated": any(record.get("estimated") for record in records)}


def _row(record: Mapping[str, Any], within: Sequence[str], style: str = "plain") -> Row:
    def count(column: str) -> str:
        return f"{record[column]:,}" if record[column] else DASH

    hours = DASH
    if "hours" in record:
        digits = 2 if record["hours"] < 10 else 0
        hours = f"{'≈ ' if record['estimated'] else ''}{record['hours']:,.{digits}f}"
    copies = f"{count('copies')} with {record['effects']}" if record["effects"] else count("copies")
    return Row.of(record["label"], *map(count, SIZES), hours, copies, *map(count, within), style=style)
