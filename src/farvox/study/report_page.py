"""What the page reads and shows."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

import yaml

from farvox.study import PACKAGE, report_tables
from farvox.study.report import Job, Report
from farvox.study.report_entries import Entry

TEMPLATES = ("page.html", "page.css")
URL_LOGIN = re.compile(r"(?<=://)[^/\s]+@")


def page(report: Report) -> Job:
    study, results = report.study, report_tables.results(report, "results")
    entries = [*report.tables.shown, report.stages]
    tables = [_shown(entry, report.table_files(entry.name)["json"]) for entry in entries]
    figures = [_shown(entry, report.figure_files(entry.name)["png"]) for entry in report.figures.shown]
    settings = {
        "name": study.name,
        "title": study.config["title"] or study.name,
        "description": study.config["description"],
        "generated_voices": bool(study.data.of_kind("voices")),
        "simulated_rooms": bool(study.data.of_kind("rig")),
        "results": results.settings,
        "tables": tables,
        "figures": figures,
        "config": _as_yaml(study.config),
        "template": _template_digest(),
    }
    # The table of all results is made with the page, even if the page shows another.
    paths = [entry["file"] for entry in tables + figures] + [report.table_files("results")["csv"]]
    return Job(results.inputs + paths, settings)


def _shown(entry: Entry, file: str) -> dict[str, str]:
    return {"name": entry.name, "kind": entry.kind, "caption": entry.caption, "file": file}


def _as_yaml(config: Mapping[str, Any]) -> str:
    """Without the password that a mirror's address may hold: the page is made to be passed on."""
    text = yaml.safe_dump(
        dict(config), sort_keys=False, allow_unicode=True, default_flow_style=None, width=110
    )
    return URL_LOGIN.sub("", text)


def _template_digest() -> str:
    content = b"".join((PACKAGE / "reporting" / name).read_bytes() for name in TEMPLATES)
    return hashlib.sha256(content).hexdigest()[:16]
