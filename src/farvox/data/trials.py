"""A trial list whose names have been traced to recordings."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from farvox import tabular
from farvox.data.columns import write_columns


@dataclass(frozen=True)
class Trials:
    """A side is an enrolment model or a test: one recording or several."""

    enrol: np.ndarray  # each trial's side number
    test: np.ndarray
    is_target: np.ndarray | None
    members: pa.Table  # recordings, with the `_side` (ascending) and `_name` that each belongs to

    def __len__(self) -> int:
        return len(self.enrol)

    @cached_property
    def sides(self) -> pa.Table:
        """The first recording of each side."""
        starts = np.flatnonzero(np.diff(self.members["_side"].to_numpy(), prepend=-1))
        return self.members if len(starts) == len(self.members) else self.members.take(starts)

    @cached_property
    def names(self) -> pa.Array:
        return self.sides["_name"].combine_chunks()

    def write_lines(self, path: Path, last: pa.Array | None) -> None:
        """One `enrol test last` line a trial."""
        columns = [pa.DictionaryArray.from_arrays(side, self.names) for side in (self.enrol, self.test)]
        write_columns(path, columns if last is None else [*columns, last])

    def write_key(self, path: Path) -> None:
        if self.is_target is None:
            self.write_lines(path, None)
        else:
            labels = pa.DictionaryArray.from_arrays(self.is_target.view(np.int8), ["nontarget", "target"])
            self.write_lines(path, labels)

    def save(self, pairs: Path, members: Path) -> None:
        labels = {} if self.is_target is None else {"is_target": self.is_target.view(np.int8)}
        tabular.write(pairs, pa.table({"enrol": self.enrol, "test": self.test, **labels}))
        tabular.write(members, self.members)

    @classmethod
    def load(cls, pairs: Path, members: Path) -> Self:
        table = tabular.read(pairs)
        is_target = table["is_target"].to_numpy().view(bool) if "is_target" in table.column_names else None
        return cls(table["enrol"].to_numpy(), table["test"].to_numpy(), is_target, tabular.read(members))
