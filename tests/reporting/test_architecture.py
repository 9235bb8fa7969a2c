import pytest
import torch

from farvox.nets.description import count_weights, describe
from farvox.nets.network import Design, Network
from farvox.reporting.formats.markdown import markdown
from farvox.reporting.tables.architecture import architecture_table
from farvox.study import report_tables
from farvox.study.schema import defaults


def built(**settings):
    with torch.device("meta"):
        return Network(Design(**defaults("system", network=settings)["network"]), 43)


def table_of(network):
    systems = [{"name": "one", "label": "One", "losses": ["am_softmax"]}]
    return architecture_table({"caption": "", "systems": systems}, [describe(network)])


@pytest.mark.parametrize(
    ("design", "context", "millions"),
    [
        ({"architecture": "etdnn"}, 23, 6.35),
        ({"architecture": "resnet"}, 23, 2.46),
        ({"architecture": "tdresnet"}, 45, 34.2),
        ({"architecture": "tdresnet", "pooling": "ghostvlad"}, 45, 40.5),
    ],
)
def test_the_layers_add_up_to_the_published_network(design, context, millions):
    network = built(**design)
    total = table_of(network).records[-1]

    assert total["context"] == context
    assert total["weights"] == count_weights(network) == pytest.approx(millions * 1e6, rel=0.02)


def test_like_blocks_share_a_row():
    records = table_of(built(architecture="resnet")).records

    blocks = [
        (row["layer"][0], row["kernels"], row["channels"]) for row in records if "block" in row["layer"]
    ]
    assert blocks == [
        ("2", "1, 3, 1", "48, 48, 96"),
        ("3", "1, 3, 1", "64, 64, 128"),
        ("3", "1, 3, 1", "128, 128, 256"),
        ("3", "1, 3, 1", "256, 256, 512"),
    ]


def test_the_table_follows_the_design():
    text = markdown(table_of(built(architecture="tdresnet", width=0.5, pooling="ghostvlad", clusters=4)))

    assert f"| Frame layer | 3 | 5 | 256 | 33 | {3 * 256 * 256:,} |" in text
    assert f"| GhostVLAD, 4 clusters and 2 ghosts |  |  | 4096 |  | {(4 + 6) * 1024:,} |" in text


def test_a_continued_system_is_described_without_training(small):
    systems = small.config()["systems"] | {"c": {"frontend": "plain", "start": "a"}}
    report = small.report(systems=systems, tables={"one": {"architecture": {"systems": "c"}}})
    job = report_tables.architecture(report, "one")

    [system] = job.settings["systems"]
    assert job.inputs == []
    assert (system["design"]["architecture"], system["inputs"]) == ("resnet", 43)


def test_a_two_dimensional_network_shows_its_kernels_and_strides():
    network = built(architecture="resnet34")
    text = markdown(table_of(network)).replace("\N{MULTIPLICATION SIGN}", "x")

    assert "| Frame layer | 3x3 | 1 | 32 | 3 | 288 |" in text
    assert "| 4 x residual block, opening with stride 2 | 3x3, 3x3 | 1, 1 | 64, 64 | 45 | 278,528 |" in text
    assert f"| 225 | {count_weights(network):,} |".replace(" ", "") in text.replace(" ", "").replace("*", "")
