"""From a system's objectives to their feeds."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from farvox import seeds
from farvox.augment.augmenter import Augmenter
from farvox.features.frontend import Frontend
from farvox.training.batches import Feed
from farvox.training.channels import Channels
from farvox.training.crops import CropSource, StoredCrops
from farvox.training.distortion import Distorter
from farvox.training.examples import Examples
from farvox.training.losses import needs_speakers, segments_of
from farvox.training.schedule import Schedule
from farvox.training.waveforms import WaveformCrops


def feeds_of(
    system: Mapping[str, Any], recordings: Mapping[str, pa.Table], features: Mapping[str, pa.Table], seed: int
) -> list[Feed]:
    schedule, feeds = Schedule(**system["training"]), []
    for place, objective in enumerate(system["objectives"]):
        name = objective["set"]
        tables = recordings[name], features[name]
        examples = Examples.of(name, *tables, schedule.validation, seed, needs_speakers(objective))
        source: CropSource = StoredCrops(examples.entries)
        if objective["augment"]:
            augmenter = Augmenter(recordings, **objective["augment"])
            source = WaveformCrops(Channels(examples, *tables), Frontend(**system["frontend"]), augmenter)
        speeds = objective["augment"]["speeds"] if objective["augment"] else [1]
        values = examples.entries.dimension
        # Imported features do not say which of their values are mel bins.
        bins = system["frontend"].get("bins", values)
        distorter = Distorter(objective["microphone"], objective["masks"], bins, values)
        own_seed, shape = seeds.number(seed, place), (objective["batch"], segments_of(objective))
        feeds.append(Feed(examples, source, schedule, own_seed, *shape, speeds, distorter))
    return feeds
