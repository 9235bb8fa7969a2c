"""Where a study's files lie. Given "{set}" for a name, a method returns a rule's pattern."""

import re
from collections.abc import Iterable
from functools import cached_property

from farvox.study import pretrained
from farvox.study.data import RENDERED
from farvox.study.plan import Study


def one_of(names: Iterable[str]) -> str:
    """A wildcard constraint. With no names it matches nothing."""
    return "|".join(map(re.escape, names)) or "(?!)"


class Files:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.results = f"results/{study.name}"
        self.check = f"{self.results}/data/checked.txt"
        self.aliases = f"{self.results}/data/aliases.json"

    def log(self, name: str) -> str:
        return f"{self.results}/logs/{name}.log"

    def table(self, name: str) -> str:
        return f"{self.results}/data/{name}.arrow"

    def tables(self, names: Iterable[str]) -> list[str]:
        return [self.table(name) for name in names]

    def receipt(self, folder: str) -> str:
        """Stands for a downloaded folder, so that Snakemake never deletes or locks what studies share."""
        return f"{folder}/.used-by-{self.study.name}"

    def aliases_for(self, name: str) -> list[str]:
        return [self.aliases] if name in self.study.aliased_sets else []

    def rendered_shards(self, name: str, suffix: str) -> list[str]:
        return [
            f"{self.results}/data/{name}/{shard}.{suffix}" for shard in range(self.study.data.shards(name))
        ]

    def audio(self, names: Iterable[str]) -> list[str]:
        """The audio that farvox made or fetched for these sets. As an input, it is remade if deleted."""
        data, files = self.study.data, []
        for name in names:
            kind = data.kind(name)
            if kind in ("voices", "rooms", "noises"):
                files.append(f"{self.results}/data/{name}.wav")
            elif kind in RENDERED:
                files += self.rendered_shards(name, "wav")
            elif kind == "catalogue":
                files += map(self.receipt, data.catalogued(name).downloads)
            else:
                files += self.audio(data.parents(name))
        return files

    def trials(self, name: str) -> list[str]:
        return [f"{self.results}/trials/{name}.{part}.arrow" for part in ("pairs", "members")]

    def features(self, frontend: str, name: str) -> str:
        return f"{self.results}/features/{frontend}/{name}.arrow"

    def feature_shard(self, frontend: str, name: str, shard: str, suffix: str) -> str:
        return f"{self.results}/features/{frontend}/{name}/{shard}.{suffix}"

    def feature_shards(self, frontend: str, names: Iterable[str], suffix: str) -> list[str]:
        imported = "archives" in self.study.frontends[frontend]
        return self._shards(f"features/{frontend}", names, suffix, imported)

    def model(self, system: str) -> str:
        return f"{self.results}/models/{system}/model.safetensors"

    def history(self, system: str) -> str:
        return f"{self.results}/models/{system}/history.csv"

    def pretrained(self, system: str) -> str:
        return f"{self.results}/pretrained/{system}/model.safetensors"

    def downloaded_checkpoint(self, system: str) -> str:
        return f"{self.results}/pretrained/{system}/checkpoint"

    def checkpoint(self, system: str) -> str:
        """The folder that holds a system's WeSpeaker checkpoint."""
        source = self.study.systems[system]["wespeaker"]
        return self.downloaded_checkpoint(system) if pretrained.on_hub(source) else source

    def checkpoint_files(self, system: str) -> list[str]:
        source = self.study.systems[system]["wespeaker"]
        return [self.checkpoint(system)] if pretrained.on_hub(source) else pretrained.local_files(source)

    def start(self, system: str) -> list[str]:
        start = self.study.systems[system].get("start")
        return [] if start is None else [self.model(start) if start in self.study.systems else start]

    def training_data(self, system: str) -> dict[str, list[str]]:
        study, settings = self.study, self.study.systems[system]
        sets, sounds, frontend = (
            study.trained_sets(system),
            study.training_sounds(system),
            settings["frontend"],
        )
        online = [objective["set"] for objective in settings.get("objectives", []) if objective["augment"]]
        return {
            "sets": self.tables(sets),
            "sounds": self.tables(sounds),
            "features": [self.features(frontend, name) for name in sets],
            "archives": self.feature_shards(frontend, sets, "ark")
            + self.feature_shards(frontend, online, "vad.ark"),
            "audio": self.audio(online + sounds),
            "start": self.start(system),
        }

    def embedding_shards(self, system: str, names: Iterable[str], suffix: str) -> list[str]:
        frontend = self.study.systems[system].get("frontend")
        imported = frontend is None or "archives" in self.study.frontends[frontend]
        return self._shards(f"embeddings/{system}", names, suffix, imported)

    def embedded(self, system: str, names: Iterable[str]) -> dict[str, list[str]]:
        """The inputs of a job that reads these sets' embeddings. The shards may hold other recordings too."""
        names = list(dict.fromkeys(names))
        return {
            "sets": self.tables(names),
            "shards": self.embedding_shards(system, names, "arrow"),
            "archives": self.embedding_shards(system, names, "ark"),
        }

    def embedded_set(self, system: str, name: str) -> tuple[str, list[str]]:
        """One set's table, and the indexes of the shards that hold its embeddings."""
        return self.table(name), self.embedding_shards(system, [name], "arrow")

    def scores(self, trials: str, name: str) -> str:
        return f"{self.results}/scores/{trials}/{name}.txt"

    def all_scores(self, trials: str) -> list[str]:
        return [self.scores(trials, name) for name in self.study.scores(trials)]

    def fusion(self, fusion: str, task: str) -> str:
        return f"{self.results}/fusions/{fusion}.{task}.json"

    def fusion_notes(self, trials: str, fusion: str) -> str:
        """JSON that says whether the fused scores of this list are cross-validated."""
        return f"{self.results}/fusions/{fusion}/{trials}.json"

    @cached_property
    def submissions(self) -> dict[str, str]:
        """Each submission file, and the score file that it is a copy of."""
        team = self.study.config["team"]
        return {
            f"{self.results}/submissions/{team}_{task}_{number}.txt": self.scores(entry["trials"], name)
            for task, entry in self.study.config["submissions"].items()
            for number, name in enumerate(entry["scores"], 1)
        }

    def _shards(self, folder: str, names: Iterable[str], suffix: str, imported: bool) -> list[str]:
        data = self.study.data
        return [
            f"{self.results}/{folder}/{stored}/{shard}.{suffix}"
            for stored in dict.fromkeys(stored for name in names for stored in data.stored(name))
            for shard in range(1 if imported else data.shards(stored))
        ]
