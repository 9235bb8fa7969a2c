"""Reads a file of published figures."""

from pathlib import Path
from typing import Any

import jsonschema
import yaml

from farvox.errors import InputError, suggestion
from farvox.study import ROOT

FOLDER = ROOT / "resources/published"
NUMBER = {"type": "string", "pattern": r"^\d*\.?\d+$"}
SIGNED_NUMBER = {"type": "string", "pattern": r"^[-+]?\d*\.?\d+$"}
FIGURES = {
    "type": "object",
    "propertyNames": {"enum": ["eer", "min_dcf", "act_dcf", "cllr", "min_cllr", "eer_change"]},
    "properties": {"eer_change": SIGNED_NUMBER},
    "additionalProperties": NUMBER,
}
BY_SCORE_FILE = {"type": "object", "additionalProperties": FIGURES}
SCHEMA = {
    "type": "object",
    "required": ["source", "figures"],
    "properties": {
        "source": {"type": "string"},
        "p_target": NUMBER,
        "figures": {"type": "object", "additionalProperties": BY_SCORE_FILE},
    },
}


def read_published(name: str) -> dict[str, Any]:
    """Numbers stay text, so that they keep the digits that were published."""
    known = {path.stem: path for path in sorted(FOLDER.glob("*.yaml"))}
    path = known.get(name, Path(name))
    if not path.is_file():
        raise InputError(f"there is no file or published table '{name}'. {suggestion(name, known)}")
    try:
        published = yaml.load(path.read_bytes(), yaml.BaseLoader)
        jsonschema.validate(published, SCHEMA)
    except yaml.YAMLError as error:
        raise InputError(f"{path}: is not YAML ({error})") from error
    except jsonschema.ValidationError as error:
        is_figure = error.schema in (NUMBER, SIGNED_NUMBER)
        cause = f"'{error.instance}' is not a number" if is_figure else error.message
        place = ".".join(map(str, error.absolute_path)) or "top level"
        raise InputError(f"{path}, {place}: {cause}") from error
    return published
