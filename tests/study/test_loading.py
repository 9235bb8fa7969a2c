import copy

import pytest
import yaml

from farvox.errors import InputError
from farvox.study.loading import load
from workflows import ROOT

DEMO = yaml.safe_load((ROOT / "config/config.yaml").read_text())


def demo_with(place, value):
    config = node = copy.deepcopy(DEMO)
    *sections, last = place.split(".")
    for section in sections:
        node = node[section]
    node[last] = value
    return load(config, ["mine.yaml"])


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("backends.plda.lad", 3, "backends.plda: there is no setting 'lad'. Did you mean 'lda'"),
        ("systems.resnet.network.architecture", "resnt", "Did you mean 'resnet'"),
        ("systems.resnet.frontend", "fbank", "there is no front end 'fbank'. Did you mean 'fbank_pitch'"),
        ("systems.resnet.training.crop", [400, 200], "must run from low to high"),
        ("sets.reverberated.from", "train", "depend on each other in a circle"),
        ("fusions.paper.streams", ["resnet.pdla"], "Did you mean 'resnet.plda'"),
        ("corpora.voices", {"sheet": "absent.csv"}, "absent.csv does not exist"),
        ("name", "../elsewhere", "may hold only the characters"),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(place, value, message):
    with pytest.raises(InputError, match=f"(?s)^mine.yaml:.*{message}"):
        demo_with(place, value)


def test_a_number_that_yaml_takes_for_text_is_a_number():
    study = demo_with("systems.resnet.training.learning_rate", yaml.safe_load("[1e-3, 1e-4]"))
    assert study.system("resnet")["training"]["learning_rate"] == [0.001, 0.0001]


def test_labels_and_line_order_do_not_decide_the_weights():
    system = dict(reversed(DEMO["systems"]["resnet"].items())) | {"label": "Renamed"}
    assert repr(demo_with("systems.resnet", system).system("resnet")) == repr(
        load(DEMO, ["a"]).system("resnet")
    )


def test_each_task_gets_its_own_back_end_data():
    study = load(DEMO, ["demo.yaml"])
    sets = [study.backend_sets("adapted", study.backend_task("adapted", f"task{n}_eval")) for n in (1, 2)]
    assert sets == [{"fit": "train_phrases", "adapt": "far_phrases"}, {"fit": "train", "adapt": "far"}]
