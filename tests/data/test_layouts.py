import shutil
from collections import Counter

import pytest
import soundfile

from farvox import audio
from farvox.data.aliases import resolve_aliases
from farvox.data.layouts.scan import scan
from farvox.data.provide import provide
from farvox.data.sets import select
from farvox.data.trial_files import read_trials
from farvox.errors import InputError
from farvox.study.catalogue import CatalogueCorpus
from miniatures import CATALOGUE, build, serve

# Files, utterances and speakers.
SIZES = {
    "ffsvc2020": (1516, 604, 16),
    "himia": (72, 48, 8),
    "aishell1": (12, 12, 4),
    "stcmds": (9, 9, 3),
    "magicdata": (12, 12, 4),
    "librispeech": (42, 42, 14),
    "voxceleb1": (16, 16, 4),
    "voxceleb2": (12, 12, 3),
    "cnceleb1": (72, 72, 12),
    "speechocean762": (6, 6, 2),
    "rirs_noises": (9, 9, 0),
    "musan": (6, 6, 0),
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return build(tmp_path_factory.mktemp("远场 miniatures"))


@pytest.fixture(scope="module")
def tables(made):
    return {name: listing(name, root) for name, root in made["roots"].items()}


def listing(name, root, parts=None):
    return scan(CATALOGUE[name]["layout"], name, [root], parts)


def counts(table, *columns):
    return Counter(zip(*(table[column].to_pylist() for column in columns), strict=True))


def placeless(table):
    return table.drop_columns(["path", "_source"]).sort_by("id").to_pylist()


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_corpus_lists_and_decodes(tables, name):
    table = tables[name]
    speakers = set(table["speaker"].drop_null().to_pylist())
    assert (len(table), len(counts(table, "group")), len(speakers)) == SIZES[name]
    assert all(speaker.startswith(f"{name}/") for speaker in speakers)
    assert all(4000 <= len(audio.read(path)) <= 88_000 for path in table["path"].to_pylist()[:80])


@pytest.mark.parametrize("name", [name for name, entry in CATALOGUE.items() if "parts" in entry])
def test_a_download_lists_as_the_copy_on_disk_does(made, tables, tmp_path, name):
    with serve(made["archives"]) as server:
        source = {"mirror": f"{server.url}/{name}", "checksums": made["checksums"][name]}
        corpus = CatalogueCorpus(name, {"catalogue": name, **source})
        for folder, arguments in corpus.downloads.items():
            provide(tmp_path / folder, **arguments)
    table = scan(name, name, [tmp_path / folder for folder in corpus.folders], corpus.parts)
    assert placeless(table) == placeless(tables[name])
    if name in made["trials"]:
        listed = [tmp_path / corpus.list_path(file) for file in corpus.lists]
        assert listed[-1].read_text() == made["trials"][name].read_text()


def test_without_a_mirror_a_part_is_sought_at_each_site_and_held_to_the_listed_checksum():
    ((folder, source),) = CatalogueCorpus("noise", {"catalogue": "musan"}).downloads.items()
    assert folder == "resources/downloads/musan/all"
    assert source["urls"][0] == "https://www.openslr.org/resources/17/musan.tar.gz"
    assert len(set(source["urls"])) == 4
    assert source["md5"] == "0c472d4fc0c5141eca47ad1ffeb2a7df"


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_root_above_several_corpora_gives_the_right_one(made, tables, name):
    assert placeless(listing(name, made["roots"][name].parent)) == placeless(tables[name])


@pytest.mark.parametrize(
    ("name", "inside", "part"),
    [
        ("ffsvc2020", "dev", "dev"),
        ("ffsvc2020", "eval/task1", "eval"),
        ("himia", "train/SPEECHDATA/wav", "train"),
        ("librispeech", "LibriSpeech/dev-clean", "dev-clean"),
        ("voxceleb2", "test/aac", "test"),
        ("cnceleb1", "CN-Celeb_flac/data", "all"),
        ("cnceleb1", "CN-Celeb_flac/eval", "all"),
        ("speechocean762", "speechocean762/WAVE", "all"),
        ("rirs_noises", "RIRS_NOISES/simulated_rirs/smallroom", "all"),
        ("musan", "musan/noise", "all"),
    ],
)
def test_a_root_inside_the_corpus_gives_the_same_rows(made, tables, name, inside, part):
    root = made["roots"][name] / inside
    table = listing(name, root, [part])
    expected = tables[name].filter([path.startswith(f"{root}/") for path in tables[name]["path"].to_pylist()])
    assert placeless(table) == placeless(expected.select(table.column_names))


def test_all_corpora_merge_without_a_clash(tables):
    assert len(select(list(tables.values()), {}, "all")) == sum(files for files, _, _ in SIZES.values())


def test_ffsvc_names_give_their_conditions(tmp_path):
    touch(
        tmp_path / "FFSVC2020_Train",
        "T0549_549PCML3M_recorded6_0091_slow.wav",
        "F0549_549I0.25M_1_0030_fast.FLAC",
        "S0549_549MIC_Tr2_0031_normal.wav",
        "S0549_549PAD-1.5M_1_0090_normal.wav",
    )
    table = listing("ffsvc2020", tmp_path)
    assert set(counts(table, "speaker", "part")) == {("ffsvc2020/0549", "train")}
    assert list(counts(table, "noise", "device", "distance", "side", "utterance", "content", "speed")) == [
        ("fan and TV or office", "phone", "0.25", "centre", "30", "text-dependent", "fast"),
        ("quiet", "close", None, None, "31", "mixed", "normal"),
        ("quiet", "tablet", "-1.5", "centre", "90", "mixed", "normal"),
        ("fan", "array", "3", "left", "91", "free", "slow"),
    ]


def test_a_recording_that_two_ffsvc_tasks_share_counts_once(tmp_path):
    touch(tmp_path, *(f"dev/task{task}/test/F0148_148I0.25M_1_0218_normal.wav" for task in (1, 2)))
    assert len(listing("ffsvc2020", tmp_path)) == 1


@pytest.mark.parametrize(
    ("corpus", "name", "files"),
    [
        ("ffsvc2020", "F0141_141PCM1M_recorded{}_0001_slow.wav", 4),
        ("ffsvc2020", "F0141_141PCM1M_{}_0001_slow.wav", 4),
        ("ffsvc2020", "F0141_141PCM1M_0001_slow", 4),
        ("ffsvc2020", "dev/F0141/141PCM1M/F0141_141PCM1M_recorded10_0001_slow.wav", 1),
        ("ffsvc2020", "F0141_141I0.25M_0001_slow.wav", 1),
        ("himia", "SV0297_2_{}_N0002.wav", 2),
        ("himia", "SV0297_2_N0002", 2),
        ("himia", "SV0297_2_01_N0002.wav", 1),
        ("himia", "SV0001_2_{}_N0002.wav", 2),
    ],
)
def test_trials_can_name_an_array_or_one_microphone(tables, tmp_path, corpus, name, files):
    (tmp_path / "trials").write_text(f"{name} {name}\n")
    assert len(read_trials(tmp_path / "trials", tables[corpus]).members) == files


@pytest.mark.parametrize(
    ("name", "trials", "targets", "files_a_side"),
    [
        ("dev_task1", 9936, 864, {1, 4}),
        ("dev_task2", 2208, 192, {1, 4}),
        ("dev_task3", 1656, 144, {1, 8}),
        ("eval_task1", 16, None, {1, 4}),
        ("eval_task2", 16, None, {1, 4}),
        ("eval_task3", 16, None, {1, 8}),
        ("himia", 4, 2, {1, 2}),
        ("voxceleb1", 4, 2, {1}),
        ("cnceleb1", 108, 18, {1}),
    ],
)
def test_the_corpora_own_lists_resolve(made, tables, name, trials, targets, files_a_side):
    found = read_trials(made["trials"][name], tables.get(name, tables["ffsvc2020"]), made["models"].get(name))
    assert len(found.enrol) == trials
    assert (None if found.is_target is None else found.is_target.sum()) == targets
    assert set(counts(found.members, "_side").values()) == files_a_side


def test_himia_channels_stay_apart_without_the_mapping(made, tmp_path, caplog):
    shutil.copytree(made["roots"]["himia"] / "dev", tmp_path / "dev")
    assert set(counts(listing("himia", tmp_path), "group").values()) == {1}
    assert "18 files are not in filename_mapping" in caplog.text


def test_close_microphones_have_their_own_rates(tables):
    for name, device, rate in (("himia", "close", 44_100), ("ffsvc2020", "phone", 48_000)):
        paths = select([tables[name]], {"device": device}, name)["path"].to_pylist()
        assert {soundfile.info(path).samplerate for path in paths} == {rate}


def test_the_other_corpora_have_their_conditions(tables):
    assert counts(tables["rirs_noises"], "kind", "room") == {
        **{("response", room): 2 for room in ("small", "medium", "large")},
        **dict.fromkeys([("response", "real"), ("noise", "real"), ("noise", None)], 1),
    }
    assert counts(tables["musan"], "kind") == {("music",): 2, ("noise",): 2, ("speech",): 2}
    assert counts(tables["speechocean762"], "age", "gender") == {("21", "f"): 3, ("18", "m"): 3}
    assert counts(tables["voxceleb1"], "part") == {("dev",): 8, ("test",): 8}
    assert counts(tables["voxceleb2"], "part") == {("dev",): 8, ("test",): 4}
    assert counts(tables["librispeech"], "speaker", "session")["librispeech/100", "1000"] == 2
    assert counts(tables["librispeech"], "speaker", "gender")["librispeech/101", "m"] == 3


def test_cnceleb_trains_on_the_listed_speakers_alone(tables):
    table = tables["cnceleb1"]
    assert counts(table, "split") == {("dev",): 48, ("enroll",): 6, ("test",): 18}
    dev = select([table], {"split": "dev"}, "dev")
    assert max(dev["speaker"].to_pylist()) == "cnceleb1/id00005"
    assert counts(dev, "session", "genre")["id00003/singing-01", "singing"] == 4
    assert counts(dev, "session", "genre")["id00003/live_broadcast-01", "live_broadcast"] == 1


def test_cnceleb_without_its_list_of_training_speakers_is_refused(tmp_path):
    touch(tmp_path, "a/b/c/data/id00800/singing-01-001.flac")
    with pytest.raises(InputError, match=r"found no dev/dev\.lst"):
        listing("cnceleb1", tmp_path / "a/b/c")


def test_converted_copies_count_once(tmp_path):
    touch(
        tmp_path / "dev",
        *(f"{kind}/id00012/a/00001.{end}" for kind in ("aac", "wav") for end in ("m4a", "wav")),
    )
    assert listing("voxceleb2", tmp_path)["id"].to_pylist() == ["id00012/a/00001"]


def test_only_the_given_parts_are_kept(made):
    root = made["roots"]["librispeech"]
    assert counts(listing("librispeech", root, ["dev-other"]), "part") == {("dev-other",): 6}
    with pytest.raises(InputError, match="part dev-dirty, only of dev-clean"):
        listing("librispeech", root, ["dev-other", "dev-dirty"])


def test_a_wrong_root_is_explained(made, tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        listing("voxceleb1", tmp_path / "absent")
    with pytest.raises(InputError, match="found no recordings of voxceleb1, such as wav/id10270"):
        listing("voxceleb1", made["roots"]["voxceleb2"])
    touch(tmp_path, "a/b/c/F0148_148I0.25M_1_0218_normal.wav")
    with pytest.raises(InputError, match="cannot tell which part"):
        listing("ffsvc2020", tmp_path / "a/b/c")


def test_himia_speakers_of_ffsvc_dev_and_eval_stay_out_of_training(made, tables):
    known = [name for table in tables.values() for name in table["speaker"].to_pylist()]
    tested = select([tables["ffsvc2020"]], {"part": "dev"}, "dev")["speaker"].to_pylist()
    aliases = resolve_aliases(made["aliases"], known, tested)
    kept = aliases.apply(select([tables["himia"]], {"part": "train"}, "train"))
    assert counts(kept, "speaker") == {("ffsvc2020/0541",): 9, ("himia/SV0004",): 9}
