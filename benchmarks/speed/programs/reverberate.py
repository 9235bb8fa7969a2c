"""A copy of the corpus in `speech/`, each recording in one of the rooms in `rooms/`."""

from pathlib import Path

from farvox import tabular
from farvox.allocator import keep_freed_memory
from farvox.augment.augmenter import Augmenter, augmented_copies
from farvox.data.recordings import from_rows
from farvox.data.rendered import write_audio
from farvox.sources import sheet

keep_freed_memory()
speech, rooms = (from_rows(sheet.read(Path(name, "sheet.csv"))) for name in ("speech", "rooms"))
augmenter = Augmenter({"rooms": rooms}, "rooms", reverb_probability=1, noises=[], noise_probability=0)
copies = augmented_copies(speech, augmenter, "wet", seed=0)
tabular.write(Path("farvox.arrow"), write_audio(Path("farvox.wav"), copies))
