import subprocess
import sys

import pytest

from farvox.launcher import targets_first


@pytest.mark.parametrize(
    ("typed", "passed"),
    [
        ("--configfile a.yaml b.yaml results/a/x.txt -n", "results/a/x.txt --configfile a.yaml b.yaml -n"),
        ("--configfile a.yaml --forcerun results/a/x.txt", "--configfile a.yaml --forcerun results/a/x.txt"),
    ],
)
def test_a_target_may_follow_the_config_files(typed, passed):
    assert targets_first(typed.split()) == passed.split()


def test_importing_farvox_loads_no_heavy_library():
    program = "import sys, farvox; sys.exit(any(name in sys.modules for name in ('numpy', 'torch')))"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
