import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def pocket():
    """The pocket benchmark's folder."""
    folder = Path(__file__).parents[2] / "shared/pocket"
    if not folder.is_dir():
        pytest.skip("the pocket benchmark is not on this machine")
    return folder


@pytest.fixture(scope="session")
def kaldi():
    """Runs one of Kaldi's programs and returns what it printed. `./run test` installs them."""
    programs = Path(os.environ["KALDI_BIN"])

    def run(program, *arguments):
        done = subprocess.run([programs / program, *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
