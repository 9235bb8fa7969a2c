"""From a config to a checked study."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from farvox.errors import InputError
from farvox.study.plan import Study
from farvox.study.references import data, scores, systems
from farvox.study.report_references import report_faults
from farvox.study.schema import validated


def load(config: Mapping[str, Any], files: Sequence[str | Path]) -> Study:
    """Lists every fault at once. A study without a name takes its first file's."""
    place = ", ".join(map(str, files))
    name = re.sub(r"[^A-Za-z0-9_-]", "_", Path(files[0]).stem)
    study = Study(validated({"name": name, **config}, place))
    faults = [fault for section in (data, systems, scores) for fault in section.faults(study)]
    if faults := faults or list(report_faults(study)) or list(systems.label_faults(study)):
        raise InputError("\n  ".join([f"{place}:", *faults]))
    return study
