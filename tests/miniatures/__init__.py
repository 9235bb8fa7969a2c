"""A miniature of every catalogue corpus in its real layout, and a loopback server for their archives."""

from pathlib import Path

from miniatures.celebrities import write_cnceleb, write_voxceleb
from miniatures.close_talk import write_read_speech, write_rooms_and_noises
from miniatures.far_field import write_ffsvc, write_himia
from miniatures.site import CATALOGUE, archive_bytes, pack, serve
from miniatures.writing import write_lines

__all__ = ["CATALOGUE", "archive_bytes", "build", "serve"]


def build(folder):
    """Write everything under `folder`, the same on each call, and return where it is.

    roots      corpus -> its unpacked folder, for `root`
    archives   a folder of the open corpora's archives and lists, as <corpus>/<file>. With `serve(archives)`
               running, a corpus's `mirror` is f"{server.url}/{corpus}"
    checksums  corpus -> part -> md5 of the miniature archive, for `checksums`
    trials     FFSVC lists dev_task1..3 (labelled) and eval_task1..3 (anonymous, unlabelled); himia;
               voxceleb1; cnceleb1
    models     dev_task3 and eval_task3 -> the file that gives the arrays of each test, for `models`
    aliases    the overlap file: HI-MIA's SV0001 is FFSVC dev's 0141, SV0002 is an anonymous eval speaker, and
               SV0003 is FFSVC train's 0541

    FFSVC has 8 train, 8 dev and 4 eval speakers. Each of three visits has five utterances, on the phone and
    on one or two arrays. As in the real lists, every target trial crosses visits.
    """
    folder = Path(folder)
    roots = {name: folder / "disk" / name for name in CATALOGUE}
    trials, models = write_ffsvc(roots["ffsvc2020"])
    trials["himia"] = write_himia(roots["himia"])
    trials["voxceleb1"] = write_voxceleb(
        roots["voxceleb1"], roots["voxceleb2"], folder / "archives/voxceleb1"
    )
    trials["cnceleb1"] = write_cnceleb(roots["cnceleb1"] / "CN-Celeb_flac")
    write_read_speech(roots)
    write_rooms_and_noises(roots["rirs_noises"] / "RIRS_NOISES", roots["musan"] / "musan")
    overlap = ["SV0001 0141", "SV0002 0900", "SV0003 0541"]
    return {
        "roots": roots,
        "archives": folder / "archives",
        "checksums": {name: pack(name, root, folder / "archives" / name) for name, root in roots.items()},
        "trials": trials,
        "models": models,
        "aliases": write_lines(roots["ffsvc2020"] / "HIMIA_FFSVC2020_overlap.txt", overlap),
    }
