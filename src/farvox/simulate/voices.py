"""Generated speakers, who say one fixed phrase and free strings of syllables."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from farvox import seeds
from farvox.simulate.synthesis import FRAME_RATE, Tracks, synthesise
from farvox.sources.rows import Row


@dataclass(frozen=True)
class Phone:
    formants: tuple[int, ...]  # Hz, for a man
    levels: tuple[int, ...]  # dB
    seconds: float
    is_voiced: bool = True


PAUSE = "_"
PHONES = {
    "a": Phone((730, 1200, 2500, 3500, 4500), (0, -3, -13, -17, -24), 0.16),
    "e": Phone((520, 1820, 2520, 3500, 4500), (0, -7, -10, -16, -24), 0.15),
    "i": Phone((290, 2250, 2950, 3600, 4600), (0, -11, -10, -14, -22), 0.15),
    "o": Phone((520, 880, 2450, 3400, 4400), (0, -4, -18, -21, -27), 0.15),
    "u": Phone((320, 830, 2280, 3300, 4300), (0, -9, -21, -24, -30), 0.13),
    "m": Phone((260, 1050, 2200, 3300, 4400), (-4, -22, -24, -30, -36), 0.08),
    "n": Phone((260, 1500, 2550, 3400, 4400), (-4, -22, -22, -28, -36), 0.08),
    "l": Phone((360, 1150, 2750, 3450, 4500), (-3, -14, -18, -22, -30), 0.07),
    "y": Phone((270, 2150, 3050, 3650, 4600), (-3, -15, -13, -17, -26), 0.07),
    "h": Phone((650, 1300, 2500, 3500, 4500), (-24, -20, -24, -28, -32), 0.08, is_voiced=False),
    "s": Phone((400, 1700, 3900, 4900, 5900), (-50, -44, -30, -17, -16), 0.1, is_voiced=False),
    "x": Phone((400, 1900, 2600, 3500, 4900), (-50, -32, -16, -16, -22), 0.1, is_voiced=False),
    PAUSE: Phone((500, 1500, 2500, 3500, 4500), (-120,) * 5, 0.09, is_voiced=False),
}
VOWELS, CONSONANTS = "aeiou", "mnlyhsx"
PHRASE = "nihaomiya"
# Semitones from the speaker's pitch, at even steps through the phrase.
PHRASE_MELODY = np.array([0, 2, -1, -2, 1, 2.5, 1, -1.5])
BANDWIDTHS = np.array([80, 100, 140, 200, 280])
LOUDNESS, NOISE_FLOOR = 0.025, 1e-4


@dataclass(frozen=True)
class Voice:
    pitch: float  # Hz
    liveliness: float  # scales the intonation
    pace: float  # scales the durations
    tilt: float  # dB an octave
    breathiness: float
    jitter: float
    bandwidths: np.ndarray
    formants: dict[str, np.ndarray]  # of each phone
    levels: dict[str, np.ndarray]


def generate_voices(name: str, seed: int, speakers: int, utterances: int) -> Iterator[tuple[Row, np.ndarray]]:
    for number in range(1, speakers + 1):
        speaker, gender = f"{name}-{number}", "female" if number % 2 else "male"
        voice = _draw_voice(gender, seeds.generator(seed, "voice", speaker))
        for utterance in range(1, utterances + 1):
            rng = seeds.generator(seed, "utterance", speaker, utterance)
            is_phrase = 2 * utterance <= utterances
            row = {
                "id": f"{speaker}-{utterance}",
                "speaker": speaker,
                "gender": gender,
                "utterance": str(utterance),
                "content": "phrase" if is_phrase else "free",
            }
            yield row, _say(voice, *(_phrase if is_phrase else _free_text)(voice, rng), rng)


def _draw_voice(gender: str, rng: np.random.Generator) -> Voice:
    pitch, shortness = (205, 1.15) if gender == "female" else (118, 1.0)
    # The tract's length moves every formant; its shape moves each; habits move each in each phone.
    tract = shortness * rng.lognormal(0, 0.05) * rng.lognormal(0, 0.035, 5)
    return Voice(
        pitch=pitch * rng.lognormal(0, 0.16),
        liveliness=rng.uniform(0.5, 1.2),
        pace=rng.lognormal(0, 0.05),
        tilt=rng.normal(0, 1.2),
        breathiness=rng.uniform(0.03, 0.3),
        jitter=rng.uniform(0.002, 0.015),
        bandwidths=BANDWIDTHS * rng.lognormal(0, 0.2, 5),
        formants={key: tract * rng.lognormal(0, 0.04, 5) * phone.formants for key, phone in PHONES.items()},
        levels={key: rng.normal(phone.levels, 2) for key, phone in PHONES.items()},
    )


def _phrase(voice: Voice, rng: np.random.Generator) -> tuple[str, float, np.ndarray]:
    """The phones, the duration in seconds and the melody."""
    return PHRASE, 1.2 * voice.pace * rng.lognormal(0, 0.05), rng.normal(PHRASE_MELODY, 0.6)


def _free_text(voice: Voice, rng: np.random.Generator) -> tuple[str, float, np.ndarray]:
    seconds = rng.uniform(1.5, 3)
    count = round(seconds / voice.pace / 0.27)
    syllables = [
        CONSONANTS[rng.integers(len(CONSONANTS))]
        + VOWELS[rng.integers(len(VOWELS))]
        + (PAUSE if rng.random() < 0.15 else "")
        for _ in range(count)
    ]
    return "".join(syllables), seconds, rng.normal(np.linspace(1.2, -1.2, count + 1), 1.5)


def _say(voice: Voice, text: str, seconds: float, melody: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    text = PAUSE + text + PAUSE
    frames = round(seconds * FRAME_RATE)
    lengths = rng.lognormal(0, 0.15, len(text)) * [PHONES[key].seconds for key in text]
    lengths *= frames / lengths.sum()
    # Each phone is held in its middle and glides into the next.
    held = (np.cumsum(lengths)[:, None] - lengths[:, None] * [0.7, 0.3]).ravel()
    place = np.interp(np.arange(frames), held, np.repeat(np.arange(len(text)), 2))
    shares = np.maximum(1 - np.abs(place[:, None] - np.arange(len(text))), 0)

    formants = np.array([voice.formants[key] for key in text]) * rng.lognormal(0, 0.012)
    formants *= rng.lognormal(0, 0.02, formants.shape)
    levels = np.array([voice.levels[key] for key in text]) + rng.normal(0, 1.5, (len(text), 1))
    levels += rng.normal(voice.tilt, 0.6) * np.log2(formants / 500)
    is_voiced = np.array([PHONES[key].is_voiced for key in text])
    semitones = np.interp(np.arange(frames), np.linspace(0, frames, len(melody)), melody)
    tracks = Tracks(
        pitch=voice.pitch * rng.lognormal(0, 0.035) * 2 ** (voice.liveliness * semitones / 12),
        voicing=shares @ is_voiced,
        turbulence=shares @ np.where(is_voiced, voice.breathiness, 1),
        formants=shares @ formants,
        bandwidths=shares @ (np.where(is_voiced, 1, 3)[:, None] * voice.bandwidths),
        amplitudes=shares @ 10 ** (levels / 20),
    )
    samples = synthesise(tracks, voice.jitter, rng)
    samples *= np.float32(LOUDNESS * rng.lognormal(0, 0.2) / samples.std())
    return samples + NOISE_FLOOR * rng.standard_normal(len(samples), np.float32)
