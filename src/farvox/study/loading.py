"""From a config to a checked study."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from farvox.errors import InputError
from farvox.study import pretrained
from farvox.study.files import Files
from farvox.study.plan import Study
from farvox.study.references import data, scores, systems
from farvox.study.report_references import report_faults
from farvox.study.schema import defaults, validated


def load(config: Mapping[str, Any], files: Sequence[str | Path]) -> Study:
    """Lists every fault at once. A study without a name takes its first file's."""
    place = ", ".join(map(str, files))
    name = re.sub(r"[^A-Za-z0-9_-]", "_", Path(files[0]).stem)
    study = Study(validated({"name": name, **config}, place))
    _start_from_checkpoints(study, config.get("frontends") or {})
    _inherit_frontends(study.systems)
    faults = [fault for section in (data, systems, scores) for fault in section.faults(study)]
    if faults := faults or list(report_faults(study)) or list(systems.label_faults(study)):
        raise InputError("\n  ".join([f"{place}:", *faults]))
    return study


def _start_from_checkpoints(study: Study, given_frontends: Mapping[str, Any]) -> None:
    """A WeSpeaker system starts from its imported model. What a study says of its front end overrides."""
    for name, system in study.systems.items():
        if "wespeaker" in system:
            system["start"] = Files(study).pretrained(name)
            if system.setdefault("frontend", pretrained.FRONTEND_NAME) == pretrained.FRONTEND_NAME:
                given = given_frontends.get(pretrained.FRONTEND_NAME) or {}
                study.frontends[pretrained.FRONTEND_NAME] = defaults(
                    "frontend", **pretrained.FRONTEND | given
                )


def _inherit_frontends(systems: Mapping[str, dict[str, Any]]) -> None:
    """A system that names none takes that of the system it starts from."""
    for _longest_chain in systems:
        for system in systems.values():
            if frontend := systems.get(system.get("start", ""), {}).get("frontend"):
                system.setdefault("frontend", frontend)
