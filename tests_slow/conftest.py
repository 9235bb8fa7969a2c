"""Tests that take minutes, some as root: `./run test tests_slow`."""

from types import SimpleNamespace

import pytest

from tests_slow.watching import Progress, Running


@pytest.fixture(scope="session")
def uninterrupted(tmp_path_factory):
    """The demo's results, and how far its progress counts."""
    folder = tmp_path_factory.mktemp("uninterrupted")
    progress = Progress(folder / "results/demo")
    with Running(folder, folder / "run.log") as run:
        run.until(lambda: progress.count() and run.process.poll() is not None)
        run.finish()
    return SimpleNamespace(results=progress.results, steps=progress.count())
