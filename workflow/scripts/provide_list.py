from job import outputs, params

import shutil
from pathlib import Path

from farvox.data.provide import provide_file
from farvox.errors import InputError

path = Path(params.path)
if source := params.source:
    provide_file(path, source["urls"], source["md5"])
elif not path.is_file():
    raise InputError(f"{path}: is not in the download; give the trial list's `file` as an absolute path")
shutil.copyfile(path, outputs[0])
