"""Downloads through their rule, from a server on loopback."""

import hashlib
from types import SimpleNamespace

import numpy as np
import pytest
import yaml

from farvox import tabular
from miniatures import archive_bytes, serve
from workflows import ROOT, snakemake, stale

NAMES = ["noise/free-sound/a", "music/fma/b"]
ARCHIVE = archive_bytes({f"musan/{name}.wav": np.random.default_rng(0).bytes(300_000) for name in NAMES})


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/musan.tar.gz").write_bytes(ARCHIVE)
    with serve(tmp_path / "site") as server:
        yield SimpleNamespace(server=server, folder=tmp_path, archive=tmp_path / "site/musan.tar.gz")


def study(site, name, **settings):
    """The arguments that list MUSAN in a study of this name."""
    md5 = hashlib.md5(site.archive.read_bytes()).hexdigest()
    corpus = {"catalogue": "musan", "mirror": site.server.url, "checksums": {"all": md5}} | settings
    (site.folder / f"{name}.yaml").write_text(yaml.safe_dump({"corpora": {"din": corpus}}))
    return [f"results/{name}/data/din.arrow", "--configfile", f"{name}.yaml"]


def left(site):
    files = [*site.folder.glob("resources/**/*"), *site.folder.glob("results/*/data/*")]
    return [path.name for path in files if path.is_file() and path.suffix != ".lock"]


@pytest.mark.parametrize(
    ("fault", "cause"), [(401, "answered 401"), ("page", "a web page"), (None, "its md5 is")]
)
def test_a_bad_answer_leaves_no_output_and_says_what_to_do(site, fault, cause):
    arguments = study(site, "one")
    site.server.faults.append(fault)
    site.archive.write_bytes(ARCHIVE[: len(ARCHIVE) // 2])
    printed = snakemake(site.folder, *arguments, succeeds=False)
    assert cause in printed
    assert "set `root` to a copy on disk or `mirror`" in printed
    assert "Traceback" not in printed
    assert left(site) == []


def test_an_archive_that_leads_outside_its_folder_is_refused(site):
    site.archive.write_bytes(archive_bytes({"musan/noise/x/a.wav": b"1", "../out.wav": b"2"}))
    assert "refused the member '../out.wav'" in snakemake(site.folder, *study(site, "one"), succeeds=False)
    assert left(site) == ["musan.tar.gz"]


def test_a_cut_download_resumes_and_then_serves_every_study(site):
    site.server.faults += ["cut", 503]
    assert "Run again to resume" in snakemake(site.folder, *study(site, "one"), succeeds=False)
    assert left(site) == ["musan.tar.gz.partial"]
    kept = next(site.folder.glob("resources/**/*.partial")).stat().st_size

    assert "MUSAN: CC BY 4.0" in snakemake(site.folder, *study(site, "one"))
    assert site.server.requests[2:] == [("/musan.tar.gz", f"bytes={kept}-")]

    snakemake(site.folder, *study(site, "two"), "--forceall")
    assert len(site.server.requests) == 3
    assert set(tabular.read(site.folder / "results/two/data/din.arrow")["id"].to_pylist()) == set(NAMES)
    assert stale(site.folder, *study(site, "one", mirror=f"{site.server.url}/moved")) == set()


def test_a_gated_corpus_without_a_root_stops_the_run_before_any_work(tmp_path):
    printed = snakemake(tmp_path, "--configfile", ROOT / "config/ffsvc2020.yaml", "--dry-run", succeeds=False)
    assert "Apply to the organisers" in printed
    for corpus in ("ffsvc", "voxceleb1", "voxceleb2"):
        assert f"set corpora.{corpus}.root" in printed
    assert "Building DAG" not in printed
