"""Faults in front ends and systems."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from farvox.study import pretrained
from farvox.study.data import sounds_of
from farvox.study.plan import Study
from farvox.study.references.messages import circle, missing, unknown


def faults(study: Study) -> Iterator[str]:
    for name, frontend in study.frontends.items():
        yield from missing(f"frontends.{name}.archives", frontend.get("archives", []))
    for name, system in study.systems.items():
        place = f"systems.{name}"
        if "embeddings" in system:
            yield from missing(f"{place}.embeddings", system["embeddings"])
            if "frontend" in system or "objectives" in system:
                yield f"{place}: outside embeddings take no front end and no training"
            continue
        if "frontend" in system:
            yield from unknown(place, [system["frontend"]], study.frontends, "front end")
        else:
            yield f"{place}: needs a `frontend`, or a `start` that is a system with one"
        yield from unknown(
            place, study.trained_sets(name) + study.training_sounds(name), study.data.names, "set"
        )
        frontend = study.frontends.get(system.get("frontend"), {})
        if "wespeaker" in system:
            yield from (f"{place}: {fault}" for fault in pretrained.faults(system["wespeaker"], frontend))
        elif "start" in system and not Path(system["start"]).is_file():
            trained = [other for other, settings in study.systems.items() if "embeddings" not in settings]
            yield from unknown(f"{place}.start", [system["start"]], trained, "model file or system")
        for objective in system.get("objectives", []):
            yield from (f"{place}: {fault}" for fault in _augmentation_faults(objective, frontend))
    for name in study.data.of_kind("cluster"):
        yield from unknown(
            f"sets.{name}.cluster", [study.data[name]["cluster"]["system"]], study.systems, "system"
        )


def _augmentation_faults(objective: Mapping[str, Any], frontend: Mapping[str, Any]) -> Iterator[str]:
    if augment := objective["augment"]:
        if frontend.get("pitch") or "archives" in frontend:
            yield "augmenting on the fly needs a front end with `pitch: false`, no `archives`"
        if 1 not in augment["speeds"]:
            yield "on the fly, `speeds` must include 1, the recordings as they are"
        elif not sounds_of(augment) and augment["speeds"] == [1]:
            yield "augment needs rooms, noises or speeds"
    if microphone := objective["microphone"]:
        if not any(microphone.values()):
            yield "microphone needs a gain, a tilt or a ripple"
        if "archives" in frontend or frontend.get("normalise", "none") != "none":
            yield (
                "microphone needs a front end with `normalise: none`, no `archives`: "
                "subtracting the mean removes any fixed response"
            )


def label_faults(study: Study) -> Iterator[str]:
    """Those that show only once every name is known to exist."""
    needs = {
        name: study.data.clustering_systems(study.trained_sets(name))
        + ([system["start"]] if "start" in system else [])
        for name, system in study.systems.items()
    }
    yield from circle("systems", needs)
    for name, system in study.systems.items():
        for objective in system.get("objectives", []):
            if objective["loss"].endswith("softmax") and "labels" in study.data[objective["set"]]:
                yield (
                    f"systems.{name}: {objective['loss']} needs speakers, but those of "
                    f"'{objective['set']}' are hidden. Use a loss such as prototypical, or cluster the set"
                )
