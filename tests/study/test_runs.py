"""The lock that a run holds, with real processes."""

import json
import os
import socket
import subprocess
import sys
from dataclasses import asdict

import psutil
import pytest

from farvox.errors import InputError
from farvox.study import leftovers, runs
from workflows import ROOT

# Takes the lock, starts a job in a session of its own, and prints the job's id.
HOLDER = """
import subprocess, sys
from pathlib import Path
from farvox.study import runs
runs.HEARTBEAT_SECONDS = 0.02
with runs.exclusive(Path(sys.argv[1]), runs.Run(host=sys.argv[2])):
    print(subprocess.Popen(["sleep", "60"], start_new_session=True).pid, flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def lock(tmp_path, monkeypatch):
    monkeypatch.setenv(leftovers.MARK, "")
    monkeypatch.setattr(leftovers, "ROOT", tmp_path)
    monkeypatch.setattr(runs, "HEARTBEAT_SECONDS", 0.02)
    return tmp_path / "study.lock"


@pytest.fixture
def start():
    """Starts a run, and returns it with its job."""
    holders = []

    def started(lock, host=None):
        command = [sys.executable, "-c", HOLDER, lock, host or socket.gethostname()]
        holder = subprocess.Popen(command, cwd=ROOT / "src", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        holders.append(holder)
        return holder, psutil.Process(int(holder.stdout.readline()))

    yield started
    for holder in holders:
        holder.stdin.close()
        holder.wait()


def take(lock):
    with runs.exclusive(lock, run := runs.Run()):
        assert runs.Run.read(lock) == run


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_live_run_keeps_its_lock_and_its_jobs(lock, start):
    holder, job = start(lock)
    with pytest.raises(InputError, match=f"already running, as process {holder.pid} on"):
        take(lock)
    assert is_alive(job)
    assert runs.Run.read(lock).pid == holder.pid


def test_a_killed_run_loses_its_lock_and_its_jobs_while_another_study_keeps_both(lock, start):
    (killed, orphan), (_, other_job) = start(lock), start(lock.with_name("other.lock"))
    killed.kill()
    killed.wait()
    assert is_alive(orphan)
    take(lock)
    assert not is_alive(orphan)
    assert is_alive(other_job)
    with pytest.raises(InputError, match="already running"):
        take(lock.with_name("other.lock"))


def test_a_process_that_took_over_a_dead_runs_id_neither_blocks_nor_is_killed(lock):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        lock.write_text(json.dumps(asdict(runs.Run(pid=bystander.pid))))
        take(lock)
        assert bystander.poll() is None


@pytest.mark.parametrize("content", [b"", b'{"submits_to_slurm": fa', b"\0\xff"])
def test_a_record_that_was_cut_short_does_not_block(lock, content):
    lock.write_bytes(content)
    take(lock)


def test_a_run_on_another_host_is_heard_even_where_locks_are_not_shared(lock, start, monkeypatch):
    holder, job = start(lock, host="elsewhere")
    monkeypatch.setattr(runs.fcntl, "flock", lambda *_: None)
    with pytest.raises(InputError, match="on elsewhere"):
        take(lock)
    assert is_alive(job)

    holder.kill()
    holder.wait()
    monkeypatch.setattr(runs, "SILENCE_SECONDS", 0.1)
    take(lock)


def test_a_run_is_not_replaced_while_its_slurm_jobs_are_out_of_reach(lock, monkeypatch, tmp_path):
    dead = runs.Run(submits_to_slurm=True)
    lock.write_text(json.dumps(asdict(dead)))
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    with pytest.raises(InputError, match="may have left Slurm jobs"):
        take(lock)
    assert runs.Run.read(lock) == dead


def test_only_half_unpacked_packages_go_after_a_kill(lock, tmp_path):
    cache = tmp_path / ".farvox/conda/pkgs"
    for name in (
        "whole-1-0/info/repodata_record.json",
        "half-1-0/info/index.json",
        "cache/a",
        "half-1-0.conda",
    ):
        (cache / name).parent.mkdir(parents=True, exist_ok=True)
        (cache / name).touch()
    lock.write_text(json.dumps(asdict(runs.Run())))
    take(lock)
    assert {path.name for path in cache.iterdir()} == {"whole-1-0", "cache", "half-1-0.conda"}
