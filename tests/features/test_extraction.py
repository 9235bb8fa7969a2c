import kaldiio
import numpy as np
import pytest

from farvox import tabular
from farvox.archives.index import Entries, gather, write_scp
from farvox.audio import RATE
from farvox.data.recordings import from_rows, shard
from farvox.features.extraction import extract
from features.signals import corpus, frontend, saved, speech, tone


def extracted(recordings, folder, name="features"):
    return extract(recordings, frontend(), folder / f"{name}.ark", folder / f"{name}.vad.ark")


def matrices(index):
    entries = Entries(index)
    return {key: entries.matrix(n) for n, key in enumerate(entries.table["key"].to_pylist())}


def problems(index):
    return {row["key"]: row["problem"] for row in index.to_pylist() if row["problem"]}


def assert_features_of(found, samples):
    np.testing.assert_allclose(found, frontend().analyse([samples]).features, atol=1e-3)


@pytest.mark.parametrize(
    ("idle", "cause"),
    [
        (np.zeros(2 * RATE), "is silent"),
        (np.random.default_rng(0).normal(0, 0.01, 2 * RATE), "holds no speech"),
        (tone(100, seconds=2), "holds no speech"),
        (speech(2) / 1000, "holds no speech"),
    ],
    ids=["zeros", "hiss", "hum", "crosstalk"],
)
def test_speech_on_the_second_channel_is_used_and_the_first_is_flagged(tmp_path, idle, cause):
    index = extracted(corpus(tmp_path, {"a": np.stack([idle, speech(2)], axis=1)}), tmp_path)
    assert list(matrices(index)) == ["a#1"]
    assert_features_of(matrices(index)["a#1"], speech(2))
    assert problems(index)["a"].startswith(f"{tmp_path / 'a.wav'}: {cause}")


def test_every_channel_with_speech_is_kept_apart(tmp_path):
    left, right = speech(12), speech(12, start=20) / 10
    index = extracted(corpus(tmp_path, {"a": np.stack([left, right], axis=1)}), tmp_path)
    assert index.select(["id", "channel"]).to_pydict() == {"id": ["a", "a"], "channel": [0, 1]}
    assert_features_of(matrices(index)["a"], left)
    assert_features_of(matrices(index)["a#1"], right)


def test_an_idle_channel_in_a_file_of_its_own_is_flagged(tmp_path):
    index = extracted(corpus(tmp_path, {"hum": tone(100), "voice": speech(1)}, group="one"), tmp_path)
    assert (list(problems(index)), list(matrices(index))) == (["hum"], ["voice"])


def test_unusable_recordings_are_named_and_stop_no_others(tmp_path, caplog):
    sounds = {
        "silent": np.zeros(RATE),
        "short": speech(0.02, start=0.3),
        "empty": np.zeros(0),
        "nan": np.full(RATE, np.nan),
        "corrupt": speech(1),
        "missing": speech(1),
        "tenth": speech(0.1, start=0.3),
        "fine": speech(1),
    }
    recordings = corpus(tmp_path, sounds)
    (tmp_path / "corrupt.wav").write_text("<html>Not found</html>")
    (tmp_path / "missing.wav").unlink()
    index = extracted(recordings, tmp_path)

    causes = {
        "silent": "is silent",
        "short": "is shorter than one frame",
        "empty": "holds no samples",
        "nan": "holds samples that are not finite",
        "corrupt": "cannot be decoded",
        "missing": "no such file",
    }
    assert index["id"].to_pylist() == list(sounds)
    assert list(problems(index)) == list(causes)
    for name, cause in causes.items():
        assert f"{tmp_path / name}.wav: {cause}" in problems(index)[name]
        assert problems(index)[name] in caplog.text
    assert matrices(index)["tenth"].shape == (8, 43)
    assert_features_of(matrices(index)["fine"], speech(1))


def test_a_segment_has_the_features_of_its_samples(tmp_path):
    path = saved(tmp_path / "long.wav", speech(6))
    index = extracted(from_rows([{"id": "a", "path": str(path), "start": 2.5, "end": 4.0}]), tmp_path)
    assert_features_of(matrices(index)["a"], speech(1.5, start=2.5))
    assert index["seconds"].to_pylist() == [1.5]


def test_the_shard_count_changes_not_one_bit(tmp_path):
    lengths = [*np.random.default_rng(0).uniform(0.3, 1.5, 70), 11, 2]
    recordings = corpus(tmp_path, {f"r{n}": speech(seconds, n) for n, seconds in enumerate(lengths)})
    whole = extracted(recordings, tmp_path)
    for count in (3, 100):
        shards = [extracted(shard(recordings, n, count), tmp_path, str(n)) for n in range(count)]
        joined = gather(shards, recordings["id"])
        assert joined["checksum"].equals(whole["checksum"])
        assert tabular.notes(joined) == tabular.notes(whole)
        np.testing.assert_equal(matrices(joined), matrices(whole))


def test_kaldi_reads_the_features_and_the_vad_decisions(tmp_path, kaldi):
    sounds = {"a": speech(3), "silent": np.zeros(RATE), "远": speech(2, start=9)}
    index = extracted(corpus(tmp_path, sounds), tmp_path)
    write_scp(tmp_path / "features.scp", index)
    kaldi("copy-feats", f"scp:{tmp_path}/features.scp", f"ark:{tmp_path}/copy.ark")
    np.testing.assert_equal(dict(kaldiio.load_ark(f"{tmp_path}/copy.ark")), matrices(index))

    kaldi("copy-vector", f"ark:{tmp_path}/features.vad.ark", f"ark:{tmp_path}/copy.ark")
    expected = {key: frontend().analyse([sounds[key]]).voiced for key in ("a", "远")}
    np.testing.assert_equal(dict(kaldiio.load_ark(f"{tmp_path}/copy.ark")), expected)
