"""Checks a config against the schema and fills in its defaults."""

import copy
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import jsonschema
import yaml

from farvox.errors import InputError, listed, suggestion
from farvox.study import ROOT

# YAML 1.1 takes 1e-3 for text.
EXPONENT_FORM = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+")


def validated(config: Mapping[str, Any], place: str) -> dict[str, Any]:
    schema = _schema()
    filled = _filled(config, schema)
    faults = sorted({_describe(error) for error in _Validator(schema).iter_errors(filled)})
    if faults:
        raise InputError("\n  ".join([f"{place}:", *faults]))
    return filled


def defaults(kind: str, **settings: Any) -> dict[str, Any]:
    """One entry, such as a `frontend`, with every setting that is not given at its default."""
    return _filled(settings, _expanded(_file(f"{kind}.yaml")))


@cache
def _file(name: str) -> dict[str, Any]:
    return yaml.load((ROOT / "workflow/schemas" / name).read_text(), yaml.CSafeLoader)


@cache
def _schema() -> dict[str, Any]:
    return _expanded({key: value for key, value in _file("study.yaml").items() if not key.startswith("$")})


def _expanded(node: Any) -> Any:
    """With each `$ref` replaced by what it names: a definition in study.yaml, or another file."""
    if not isinstance(node, dict):
        return [_expanded(item) for item in node] if isinstance(node, list) else node
    own = {key: _expanded(value) for key, value in node.items() if key != "$ref"}
    if not (target := node.get("$ref")):
        return own
    named = _file("study.yaml")["$defs"][target.split("/")[-1]] if "#" in target else _file(target)
    return _expanded(named) | own


def _filled(value: Any, schema: Mapping[str, Any]) -> Any:
    """A copy with defaults. It also takes one item for a list of one, and a number for a name."""
    types = schema.get("type", [])
    types = [types] if isinstance(types, str) else types
    if isinstance(value, str) and "string" not in types:
        if "number" in types and EXPONENT_FORM.fullmatch(value):
            return float(value)
        value = [value] if "array" in types else value
    if type(value) is int and "string" in types and "number" not in types:
        return str(value)
    if type(value) is float and "integer" in types and value.is_integer():
        return int(value)
    if value is None and types == ["object"]:
        value = {}
    if isinstance(value, list):
        return [_filled(item, schema.get("items", {})) for item in value]
    if not isinstance(value, Mapping):
        return value
    known, others = schema.get("properties", {}), schema.get("additionalProperties") or {}
    given = {str(key): item for key, item in value.items()}
    for key, part in known.items():
        if "default" in part:
            given.setdefault(key, copy.deepcopy(part["default"]))
    for key, kinds in schema.get("settingsBy", {}).items():
        given = kinds.get(str(given[key]), {}) | given
    return {key: _filled(item, known.get(key, others)) for key, item in given.items()}


def _choice(at_least: int) -> Any:
    def check(
        _validator: Any, keys: list[str], value: Any, _schema: Any
    ) -> Iterator[jsonschema.ValidationError]:
        if isinstance(value, dict) and not at_least <= sum(value.get(key) is not None for key in keys) <= 1:
            yield jsonschema.ValidationError(
                f"give {'exactly' if at_least else 'at most'} one of {listed(keys)}"
            )

    return check


def _ascending(
    _validator: Any, _wanted: bool, value: Any, _schema: Any
) -> Iterator[jsonschema.ValidationError]:
    if (
        isinstance(value, list)
        and all(isinstance(item, int | float) for item in value)
        and value != sorted(value)
    ):
        yield jsonschema.ValidationError(f"{value} must run from low to high")


def _settings_by(
    _validator: Any, choices: Mapping[str, Any], value: Any, _schema: Any
) -> Iterator[jsonschema.ValidationError]:
    for key, kinds in choices.items() if isinstance(value, dict) else ():
        if (kind := str(value[key])) in kinds:
            for name in value.keys() & set().union(*kinds.values()) - kinds[kind].keys():
                yield jsonschema.ValidationError(f"the {key} '{kind}' takes no {name}")


_Validator = jsonschema.validators.extend(
    jsonschema.Draft202012Validator,
    {"exactlyOne": _choice(1), "atMostOne": _choice(0), "ascending": _ascending, "settingsBy": _settings_by},
)


def _describe(error: Any) -> str:
    message = error.message
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        unknown = [key for key in error.instance if key not in known]
        message = " ".join(f"there is no setting '{key}'. {suggestion(key, known)}" for key in unknown)
    elif error.validator == "enum":
        choices = map(str, error.validator_value)
        message = f"'{error.instance}' is not a choice. {suggestion(str(error.instance), choices)}"
    elif error.validator == "pattern":
        message = f"'{error.instance}' may hold only the characters {error.validator_value[1:-2]}"
    return f"{'.'.join(map(str, error.absolute_path)) or 'top level'}: {message}"
