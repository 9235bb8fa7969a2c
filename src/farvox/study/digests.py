"""Digests that make a job stale when its code or a user's audio changes."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from farvox.errors import InputError
from farvox.sources.kinds import READERS
from farvox.sources.rows import stamp
from farvox.sources.scp import script_entries
from farvox.study import PACKAGE, ROOT


@cache
def code(script: str, *modules: str) -> str:
    """Of a script and all the library that it imports, blind to comments, docstrings and formatting.

    `modules` names those that the script loads by name.
    """
    digests = {}
    waiting = [
        ROOT / "workflow/scripts" / f"{script}.py",
        *(file for name in modules for file in _files(name)),
    ]
    while waiting:
        if (path := waiting.pop()) not in digests:
            digests[path], imports = _module(path)
            waiting += [file for name in imports for file in _files(name)]
    return hashlib.sha256("".join(sorted(digests.values())).encode()).hexdigest()[:16]


@cache
def recordings(kind: str, path: str) -> str:
    """Of a user's list, with each audio file's size and time."""
    digest = hashlib.sha256()
    if kind == "kaldi" and not Path(path, "wav.scp").exists():
        # There is no audio to look at, and parsing 200,000 lines takes over a second.
        for file in sorted([*Path(path).glob("utt2*"), *Path(path).glob("spk2*")]):
            digest.update(file.name.encode() + file.read_bytes())
        return digest.hexdigest()[:16]
    try:
        for row in READERS[kind](Path(path)):
            digest.update(f"{row} {stamp(row)}".encode())
    except InputError as error:
        # The job that reads the list will run, and report it.
        return str(error)
    return digest.hexdigest()[:16]


@cache
def archives(*paths: str) -> str:
    """Of the size and time of the archives that outside `.scp` files point into."""
    try:
        named = {
            archive for path in paths if path.endswith(".scp") for _, archive, _ in script_entries(Path(path))
        }
    except InputError as error:
        return str(error)
    return hashlib.sha256(str([stamp({"path": path}) for path in sorted(named)]).encode()).hexdigest()[:16]


@cache
def _module(path: Path) -> tuple[str, list[str]]:
    tree = ast.parse(path.read_bytes())
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imports += [f"{node.module}.{alias.name}" for alias in node.names]
    return hashlib.sha256(repr(canonical(tree)).encode()).hexdigest(), imports


def _files(name: str) -> Iterator[Path]:
    """The library's files that importing a dotted name runs."""
    first, *parts = name.split(".")
    path = PACKAGE
    for part in parts if first == "farvox" else ():
        path /= part
        yield from (file for file in (path / "__init__.py", path.with_suffix(".py")) if file.exists())


def canonical(node: Any) -> Any:
    """A syntax tree without docstrings, and without the empty fields that Python versions differ in."""
    if isinstance(node, list):
        return [canonical(item) for item in node if not _says_nothing(item)]
    if not isinstance(node, ast.AST):
        return node
    fields = {name: value for name, value in ast.iter_fields(node) if name != "kind"}
    if isinstance(node, ast.JoinedStr):
        fields["values"] = [part for part in node.values if getattr(part, "value", None) != ""]
    parts = [(name, canonical(value)) for name, value in sorted(fields.items())]
    return type(node).__name__, [(name, value) for name, value in parts if value is not None and value != []]


def _says_nothing(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
