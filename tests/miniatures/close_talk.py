"""The corpora of read speech, rooms and noises."""

import itertools

import numpy as np

from miniatures.site import CATALOGUE
from miniatures.writing import random_of, write_audio, write_lines, write_speech


def write_read_speech(roots):
    for take in (1, 2, 3):
        for split, speaker in (("train", "S0002"), ("train", "S0003"), ("dev", "S0724"), ("test", "S0764")):
            name = f"data_aishell/wav/{split}/{speaker}/BAC009{speaker}W{take:04}.wav"
            write_speech(roots["aishell1"] / name, speaker)
        for speaker in ("P00001A", "P00001I", "P00002A"):
            write_speech(roots["stcmds"] / f"ST-CMDS-20170001_1-OS/20170001{speaker}{take:04}.wav", speaker)
        for part, speaker in (
            ("train", "16_4013"),
            ("train", "18_1565"),
            ("dev", "37_5622"),
            ("test", "5_970"),
        ):
            write_speech(roots["magicdata"] / f"{part}/{speaker}/{speaker}_2017091500000{take}.wav", speaker)
        for index, part in enumerate(CATALOGUE["librispeech"]["parts"]):
            for speaker in range(100 + 10 * index, 102 + 10 * index):
                chapter = 10 * speaker + take // 3
                name = f"LibriSpeech/{part}/{speaker}/{chapter}/{speaker}-{chapter}-{take:04}.flac"
                write_speech(roots["librispeech"] / name, speaker)
    readers = [f"{speaker}  | {'FM'[speaker % 2]} | a part | 25.03 | A|Name" for speaker in range(100, 162)]
    write_lines(
        roots["librispeech"] / "LibriSpeech/SPEAKERS.TXT", [";ID  |SEX| SUBSET |MINUTES| NAME", *readers]
    )
    for name in ("16_4013/16_4013_20170819121429.wav", "18_1565/18_1565_20170712000170.wav"):
        write_lines(roots["magicdata"] / "train" / name, ["not audio"])

    ocean = roots["speechocean762"] / "speechocean762"
    people = {"train": [("0001", 6, "m"), ("0036", 21, "f")], "test": [("0003", 17, "f"), ("0024", 18, "m")]}
    for split, speakers in people.items():
        write_lines(ocean / split / "spk2age", [f"{speaker}\t{age}" for speaker, age, _ in speakers])
        write_lines(ocean / split / "spk2gender", [f"{speaker}\t{gender}" for speaker, _, gender in speakers])
        for (speaker, *_), take in itertools.product(speakers, (1, 2, 3)):
            write_speech(ocean / f"WAVE/SPEAKER{speaker}/0{speaker}{take:04}.WAV", f"ocean{speaker}")


def write_rooms_and_noises(rooms, musan):
    real = rooms / "real_rirs_isotropic_noises"
    decays = {real / "RVB2014_type1_rir_smallroom1_far_angla.wav": 300}
    for (size, decay), number in itertools.product(
        {"small": 200, "medium": 500, "large": 900}.items(), (1, 2)
    ):
        decays[rooms / f"simulated_rirs/{size}room/Room001/Room001-{number:05}.wav"] = decay
    for path, decay in decays.items():
        response = 0.03 * random_of(decay, path.name).standard_normal(4000) * np.exp(-np.arange(4000) / decay)
        response[0] = 0.9
        write_audio(path, response, 16_000, 0)
    for path in (
        real / "RVB2014_type1_noise_smallroom1_1.wav",
        rooms / "pointsource_noises/noise-free-sound-0000.wav",
        musan / "noise/free-sound/noise-free-sound-0000.wav",
        musan / "noise/sound-bible/noise-sound-bible-0000.wav",
    ):
        write_audio(path, np.zeros(32_000), 16_000, 0.1)
    for name in ("music/fma/music-fma", "speech/librivox/speech-librivox"):
        for number in (0, 1):
            write_speech(musan / f"{name}-{number:04}.wav", f"{name}{number}")
