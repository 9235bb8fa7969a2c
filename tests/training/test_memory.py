import json
import subprocess
import sys
from pathlib import Path


def test_the_index_takes_little_enough_for_five_million_rows_in_2_gb():
    def megabytes(rows):
        command = [sys.executable, Path(__file__).with_name("large_set.py"), str(rows)]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["own"]

    assert megabytes(500_000) - megabytes(2000) < 2000 / 10
