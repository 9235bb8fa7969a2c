import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import normalize

from farvox.archives.writer import Writer
from farvox.backend import clustering
from farvox.backend.fitting import EmbeddedSet
from farvox.data.recordings import from_rows, without_speakers
from farvox.errors import InputError


def voices(sizes, seed=0):
    rng = np.random.default_rng(seed)
    speakers = np.arange(len(sizes)).repeat(sizes)
    points = rng.standard_normal((len(sizes), 48))[speakers] + 0.5 * rng.standard_normal((len(speakers), 48))
    return normalize(points).astype(np.float32), speakers


def embedded(folder, points, origins):
    with Writer(folder / "embeddings.ark") as writer:
        for number, point in enumerate(points):
            writer.add(str(number), str(number), point, seconds=1)
        index = writer.index()
    rows = ({"id": str(number), "_origin": str(origin)} for number, origin in enumerate(origins))
    return EmbeddedSet("mine", without_speakers(from_rows(rows)), index)


@pytest.mark.parametrize("count", [2, 3, 17, 60, 143])
def test_the_speakers_are_found_without_their_number(count):
    points, speakers = voices(np.random.default_rng(count).integers(4, 16, count))
    assert adjusted_rand_score(speakers, clustering.cluster(points, None, seed=0)) > 0.97


def test_a_set_too_large_for_every_pair_is_clustered_through_k_means(monkeypatch):
    monkeypatch.setattr(clustering, "MOST_LEAVES", 150)
    points, speakers = voices([40] * 15)
    assert adjusted_rand_score(speakers, clustering.cluster(points, None, seed=0)) > 0.97


def test_the_silhouette_is_scikit_learns():
    points, _ = voices([9, 5, 12, 1])
    clusters = np.r_[np.arange(26) % 4, 4]
    found = clustering.silhouette(points, clusters, np.arange(27))
    assert found == pytest.approx(silhouette_score(points, clusters, metric="cosine"), abs=1e-5)


def test_copies_share_a_speaker_and_small_clusters_are_left_out(tmp_path):
    points, speakers = voices([10, 10, 10, 4])
    # In pairs, so that the last speaker has two utterances.
    data = embedded(tmp_path, points, np.arange(34) // 2)
    labelled = clustering.pseudo_labelled(data, "mine", speakers=4, smallest=3, seed=0)
    assert labelled["id"].to_pylist() == list(map(str, range(30)))
    assert adjusted_rand_score(speakers[:30], labelled["speaker"].to_pylist()) == 1


def test_other_clusters_get_other_names_even_if_they_are_as_many(tmp_path):
    def names(sizes):
        data = embedded(tmp_path, voices(sizes)[0], range(30))
        return set(clustering.pseudo_labelled(data, "mine", 3, 3, seed=0)["speaker"].to_pylist())

    assert names([5, 10, 15]) == {"mine/0", "mine/5", "mine/15"}
    assert names([15, 10, 5]) == {"mine/0", "mine/15", "mine/25"}


@pytest.mark.parametrize(("count", "message"), [(5, "too few"), (12, "fewer than two clusters")])
def test_a_set_without_two_speakers_to_find_is_refused(tmp_path, count, message):
    data = embedded(tmp_path, np.ones((count, 8), np.float32), range(count))
    with pytest.raises(InputError, match=f"sets.mine: .*{message}"):
        clustering.pseudo_labelled(data, "mine", speakers=None, smallest=3, seed=0)
