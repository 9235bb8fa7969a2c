"""A miniature of every catalogue corpus in its real layout, and a loopback server for their archives."""

import gzip
import hashlib
import io
import itertools
import tarfile
import threading
import zipfile
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import soundfile
import yaml

CATALOGUE = yaml.safe_load((Path(__file__).parents[1] / "resources/corpora.yaml").read_text())
FFSVC_SPEAKERS = {
    "train": [f"{number:04}" for number in range(541, 549)],
    "dev": [f"{number:04}" for number in range(141, 149)],
}
UTTERANCES = {1: "slow", 2: "normal", 30: "fast", 31: "normal", 91: "normal"}
ARRAYS = ("PCM1M", "PCM-1.5M", "PCM3M", "PCM5M")
MICROPHONES = ("recorded2", "recorded6", "recorded10", "recorded14")
SECONDS = {"slow": 1.2, "normal": 1.0, "fast": 0.8}
NOISE_LEVELS = {"S": 0.001, "T": 0.003, "F": 0.006}


def build(folder):
    """Write everything under `folder`, the same on each call, and return where it is.

    roots      corpus -> its unpacked folder, for `root`
    archives   a folder of the open corpora's archives, as <corpus>/<file>. With `serve(archives)` running,
               a corpus's `mirror` is f"{server.url}/{corpus}"
    checksums  corpus -> part -> md5 of the miniature archive, for `checksums`
    trials     FFSVC lists dev_task1..3 (labelled) and eval_task1..3 (anonymous, unlabelled); himia; voxceleb1
    models     dev_task3 and eval_task3 -> the file that gives the arrays of each test, for `models`
    aliases    the overlap file: HI-MIA's SV0001 is FFSVC dev's 0141, SV0002 is an anonymous eval speaker, and
               SV0003 is FFSVC train's 0541

    FFSVC has 8 train, 8 dev and 4 eval speakers. Each of three visits has five utterances, on the phone and
    on one or two arrays. As in the real lists, every target trial crosses visits.
    """
    folder = Path(folder)
    roots = {name: folder / "disk" / name for name in CATALOGUE}
    trials, models = _ffsvc(roots["ffsvc2020"])
    trials["himia"] = _himia(roots["himia"])
    trials["voxceleb1"] = _voxceleb(roots["voxceleb1"], roots["voxceleb2"])
    _read_speech(roots)
    _rooms_and_noises(roots["rirs_noises"] / "RIRS_NOISES", roots["musan"] / "musan")
    overlap = ["SV0001 0141", "SV0002 0900", "SV0003 0541"]
    return {
        "roots": roots,
        "archives": folder / "archives",
        "checksums": {name: _pack(name, root, folder / "archives" / name) for name, root in roots.items()},
        "trials": trials,
        "models": models,
        "aliases": _text(roots["ffsvc2020"] / "HIMIA_FFSVC2020_overlap.txt", overlap),
    }


@contextmanager
def serve(folder):
    """Serve files on loopback. Yields `.url`, `.requests` (path and Range header of each) and `.faults`.

    Each request uses up one of `faults`: a status code, "page" (HTML with 200), "cut" (the connection drops
    half way) or "no ranges".
    """
    state = SimpleNamespace(url="", requests=[], faults=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path, wanted = Path(folder, self.path.lstrip("/")), self.headers["Range"]
            state.requests.append((self.path, wanted))
            fault = state.faults.pop(0) if state.faults else None
            if isinstance(fault, int) or not path.is_file():
                return self.send_error(fault or 404)
            content = b"<html>Sign in</html>" if fault == "page" else path.read_bytes()
            start = int(wanted[len("bytes=") : -1]) if wanted and fault not in ("page", "no ranges") else 0
            if start and start >= len(content):
                return self.send_error(416)
            self.send_response(206 if start else 200)
            if start:
                self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
            self.send_header("Content-Type", "text/html" if fault == "page" else "application/octet-stream")
            self.send_header("Content-Length", str(len(content) - start))
            self.end_headers()
            return self.wfile.write(content[start : (start + len(content)) // 2 if fault == "cut" else None])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield state
        finally:
            server.shutdown()


def _ffsvc(root):
    trials, models = {}, {}
    dev = []
    for part, speakers in FFSVC_SPEAKERS.items():
        takes = itertools.product(enumerate(speakers), enumerate("FST"), enumerate(UTTERANCES.items()))
        for (i, speaker), (j, visit), (k, (number, speed)) in takes:
            arrays = [ARRAYS[(i + j + k + extra) % 4] for extra in range(2 if number == 2 else 1)]
            devices = {"I0.25M": ["1"]} | dict.fromkeys(arrays, MICROPHONES)
            names = []
            for device, microphones in (devices | ({"MIC": ["Tr2"]} if number == 1 else {})).items():
                place, rate = speaker[1:] + device, 16_000 if device in arrays else 48_000
                name = f"{visit}{speaker}_{place}_%s_{number:04}_{speed}.wav"
                voice = _voice(speaker, f"{visit}{number}", rate, SECONDS[speed])
                for microphone in microphones:
                    path = root / part / (visit + speaker) / place / (name % microphone)
                    _audio(path, voice * (0.5 if device in arrays else 1), rate, NOISE_LEVELS[visit])
                names.append(name % ("recorded{}" if device in arrays else microphones[0]))
            if part == "dev":
                dev.append(SimpleNamespace(speaker=speaker, visit=visit, number=number, names=names))

    sides = {
        1: [(take, name) for take in dev if take.number <= 30 for name in take.names[:2]],
        2: [(take, take.names[1]) for take in dev if take.number > 30],
        3: [(take, f"{take.visit}{take.speaker}_arrays") for take in dev if take.number == 2],
    }
    for task, tests in sides.items():
        lines = [
            f"{enrol.names[0]} {name} {'target' if enrol.speaker == test.speaker else 'nontarget'}"
            for enrol, (test, name) in itertools.product(dev, tests)
            if (enrol.number > 30) == (task == 2)
            and (enrol.speaker, enrol.visit) != (test.speaker, test.visit)
        ]
        trials[f"dev_task{task}"] = _text(root / f"dev/task{task}_trials.txt", lines)
    lines = [" ".join([name, *take.names[1:]]) for take, name in sides[3]]
    models["dev_task3"] = _text(root / "dev/task3_arrays.txt", lines)

    for task in (1, 2, 3):
        enrolments, tests = [], {}
        for speaker in ("0900", "0901", "0902", "0903"):
            enrolments.append(f"{_seed(task, speaker):08x}.wav")
            _speech(root / f"eval/task{task}/enrol" / enrolments[-1], speaker, 48_000)
            names = [f"{_seed(task, speaker, array):08x}" for array in range(2 if task == 3 else 1)]
            for name, microphone in itertools.product(names, MICROPHONES):
                voice = _voice(speaker, names[0], 16_000, 1)
                _audio(root / f"eval/task{task}/test/{name}_{microphone}.wav", voice, 16_000, 0.003)
            tests[f"{names[0]}_arrays" if task == 3 else f"{names[0]}_recorded{{}}.wav"] = names
        lines = map(" ".join, itertools.product(enrolments, tests))
        trials[f"eval_task{task}"] = _text(root / f"eval/task{task}_trials.txt", lines)
    lines = [" ".join([name, *arrays]) for name, arrays in tests.items()]
    models["eval_task3"] = _text(root / "eval/task3_arrays.txt", lines)
    return trials, models


def _himia(root):
    same_people = {"SV0001": "0141", "SV0002": "0900", "SV0003": "0541"}
    parts = {"train": ["SV0001", "SV0002", "SV0003", "SV0004"], "dev": ["SV0255", "SV0256"]}
    for part, speakers in (parts | {"test": ["SV0297", "SV0298"]}).items():
        mapping = []
        for speaker, (number, speed) in itertools.product(speakers, enumerate("SNF", 1)):
            for index, (point, microphone) in enumerate([(2, 0), (2, 1), (7, 1)]):
                name = stored = f"{speaker}_{point}_{microphone:02}_{speed}{number:04}.wav"
                if part != "test":
                    stored = f"{speaker}_{point}_{microphone:02}_{speed}{1000 + 10 * number + index}.wav"
                    mapping.append(f"{stored} {name}")
                inside = "wav" if part == "test" else f"SPEECHDATA/wav/{speaker}"
                rate = 44_100 if point == 7 else 16_000
                voice = _voice(same_people.get(speaker, speaker), speed, rate, 1)
                _audio(root / part / inside / stored, voice[: len(voice) - 7 * microphone], rate, 0.002)
        if mapping:
            _text(root / f"filename_mapping/{part}_filename_mapping.txt", mapping)
    lines = [
        f"{enrol}_7_01_S0001.wav {test}_2_{{}}_N0002.wav {'target' if enrol == test else 'nontarget'}"
        for enrol, test in itertools.product(["SV0297", "SV0298"], repeat=2)
    ]
    return _text(root / "test/trials_mic", lines)


def _voxceleb(first, second):
    for video, number in itertools.product(["x6uYqmx31kE", "_test-0SegY"], [1, 2]):
        for speaker in ("id10001", "id10002", "id10270", "id10271"):
            _speech(first / f"wav/{speaker}/{video}/{number:05}.wav", speaker)
        for part, speaker in (("dev", "id00012"), ("dev", "id00015"), ("test", "id00017")):
            _speech(second / f"{part}/aac/{speaker}/{video}/{number:05}.m4a", speaker)
    lines = [
        f"{int(enrol == test)} {enrol}/x6uYqmx31kE/00001.wav {test}/_test-0SegY/00002.wav"
        for enrol, test in itertools.product(["id10270", "id10271"], repeat=2)
    ]
    return _text(first / "veri_test2.txt", lines)


def _read_speech(roots):
    for take in (1, 2, 3):
        for split, speaker in (("train", "S0002"), ("train", "S0003"), ("dev", "S0724"), ("test", "S0764")):
            name = f"data_aishell/wav/{split}/{speaker}/BAC009{speaker}W{take:04}.wav"
            _speech(roots["aishell1"] / name, speaker)
        for speaker in ("P00001A", "P00001I", "P00002A"):
            _speech(roots["stcmds"] / f"ST-CMDS-20170001_1-OS/20170001{speaker}{take:04}.wav", speaker)
        for part, speaker in (
            ("train", "16_4013"),
            ("train", "18_1565"),
            ("dev", "37_5622"),
            ("test", "5_970"),
        ):
            _speech(roots["magicdata"] / f"{part}/{speaker}/{speaker}_2017091500000{take}.wav", speaker)
        for index, part in enumerate(CATALOGUE["librispeech"]["parts"]):
            for speaker in range(100 + 10 * index, 102 + 10 * index):
                chapter = 10 * speaker + take // 3
                name = f"LibriSpeech/{part}/{speaker}/{chapter}/{speaker}-{chapter}-{take:04}.flac"
                _speech(roots["librispeech"] / name, speaker)
    readers = [f"{speaker}  | {'FM'[speaker % 2]} | a part | 25.03 | A|Name" for speaker in range(100, 162)]
    _text(roots["librispeech"] / "LibriSpeech/SPEAKERS.TXT", [";ID  |SEX| SUBSET |MINUTES| NAME", *readers])
    for name in ("16_4013/16_4013_20170819121429.wav", "18_1565/18_1565_20170712000170.wav"):
        _text(roots["magicdata"] / "train" / name, ["not audio"])

    ocean = roots["speechocean762"] / "speechocean762"
    people = {"train": [("0001", 6, "m"), ("0036", 21, "f")], "test": [("0003", 17, "f"), ("0024", 18, "m")]}
    for split, speakers in people.items():
        _text(ocean / split / "spk2age", [f"{speaker}\t{age}" for speaker, age, _ in speakers])
        _text(ocean / split / "spk2gender", [f"{speaker}\t{gender}" for speaker, _, gender in speakers])
        for (speaker, *_), take in itertools.product(speakers, (1, 2, 3)):
            _speech(ocean / f"WAVE/SPEAKER{speaker}/0{speaker}{take:04}.WAV", f"ocean{speaker}")


def _rooms_and_noises(rooms, musan):
    real = rooms / "real_rirs_isotropic_noises"
    decays = {real / "RVB2014_type1_rir_smallroom1_far_angla.wav": 300}
    for (size, decay), number in itertools.product(
        {"small": 200, "medium": 500, "large": 900}.items(), (1, 2)
    ):
        decays[rooms / f"simulated_rirs/{size}room/Room001/Room001-{number:05}.wav"] = decay
    for path, decay in decays.items():
        response = 0.03 * _random(decay, path.name).standard_normal(4000) * np.exp(-np.arange(4000) / decay)
        response[0] = 0.9
        _audio(path, response, 16_000, 0)
    for path in (
        real / "RVB2014_type1_noise_smallroom1_1.wav",
        rooms / "pointsource_noises/noise-free-sound-0000.wav",
        musan / "noise/free-sound/noise-free-sound-0000.wav",
        musan / "noise/sound-bible/noise-sound-bible-0000.wav",
    ):
        _audio(path, np.zeros(32_000), 16_000, 0.1)
    for name in ("music/fma/music-fma", "speech/librivox/speech-librivox"):
        for number in (0, 1):
            _speech(musan / f"{name}-{number:04}.wav", f"{name}{number}")


def _pack(corpus, root, folder):
    checksums = {}
    for part, entry in CATALOGUE[corpus].get("parts", {}).items():
        inside = root if part == "all" else root / ("LibriSpeech" if corpus == "librispeech" else "") / part
        files = {str(path.relative_to(root)): path.read_bytes() for path in _files(inside)}
        if corpus == "librispeech":
            files["LibriSpeech/SPEAKERS.TXT"] = (root / "LibriSpeech/SPEAKERS.TXT").read_bytes()
        if corpus == "aishell1":
            wav = root / "data_aishell/wav"
            files = {
                f"data_aishell/wav/{speaker.name}.tar.gz": archive_bytes(
                    {str(path.relative_to(wav)): path.read_bytes() for path in _files(speaker)}
                )
                for speaker in sorted(wav.glob("*/*"))
            }
        content = archive_bytes(files, zipped=entry["file"].endswith(".zip"))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / entry["file"]).write_bytes(content)
        checksums[part] = hashlib.md5(content).hexdigest()
    return checksums


def archive_bytes(files, zipped=False):
    """A .tar.gz or .zip of `files`, which maps names to bytes."""
    buffer = io.BytesIO()
    if zipped:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content)
        return buffer.getvalue()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), compresslevel=1, mtime=0)


def _voice(speaker, take, rate, seconds):
    """Three bursts of harmonics. The speaker sets the pitch and the resonances; the take varies them."""
    person, occasion = _random(speaker), _random(speaker, take)
    pitch = person.uniform(90, 260) * occasion.uniform(0.96, 1.04)
    resonances = person.uniform([300, 1000, 2300], [900, 2200, 3600]) * occasion.uniform(0.97, 1.03, 3)
    harmonics = pitch * np.arange(5000 // pitch)
    strengths = (1 / (1 + ((harmonics[:, None] - resonances) / 150) ** 2)).sum(1) * (harmonics > 0)
    period = np.fft.irfft(strengths, 1024)
    progress = np.linspace(0, 1, round(rate * seconds))
    cycles = np.cumsum(pitch * (1.05 - 0.1 * progress)) / rate
    wave = period[(cycles * 1024).astype(int) % 1024] / np.abs(period).max()
    return 0.5 * wave * np.abs(np.sin(3 * np.pi * progress))


def _speech(path, speaker, rate=16_000):
    _audio(path, _voice(speaker, (path.parent.name, path.name), rate, 1), rate, 0.001)


def _audio(path, samples, rate, noise):
    path.parent.mkdir(parents=True, exist_ok=True)
    samples = (samples + noise * _random(path.parent.name, path.name).standard_normal(len(samples))).astype(
        "f4"
    )
    if path.suffix != ".m4a":
        # Through memory, since soundfile syncs each file that it closes.
        soundfile.write(buffer := io.BytesIO(), samples, rate, format=path.suffix[1:].upper())
        path.write_bytes(buffer.getvalue())
        return
    with av.open(str(path), "w") as container:
        stream = container.add_stream("aac", rate=rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
        frame.sample_rate = rate
        container.mux(stream.encode(frame) + stream.encode(None))


def _text(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def _files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _seed(*words):
    return zlib.crc32(repr(words).encode())


def _random(*words):
    return np.random.default_rng(_seed(*words))
