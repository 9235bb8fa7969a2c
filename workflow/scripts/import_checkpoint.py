from job import outputs, params

from pathlib import Path

from farvox.nets.wespeaker import read_checkpoint

read_checkpoint(Path(params.folder), params.frontend).save(Path(outputs[0]))
