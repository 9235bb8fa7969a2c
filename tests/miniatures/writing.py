"""Made-up voices, and the files that hold them."""

import io
import zlib

import av
import numpy as np
import soundfile


def voice_of(speaker, take, rate, seconds):
    """Three bursts of harmonics. The speaker sets the pitch and the resonances; the take varies them."""
    person, occasion = random_of(speaker), random_of(speaker, take)
    pitch = person.uniform(90, 260) * occasion.uniform(0.96, 1.04)
    resonances = person.uniform([300, 1000, 2300], [900, 2200, 3600]) * occasion.uniform(0.97, 1.03, 3)
    harmonics = pitch * np.arange(5000 // pitch)
    strengths = (1 / (1 + ((harmonics[:, None] - resonances) / 150) ** 2)).sum(1) * (harmonics > 0)
    period = np.fft.irfft(strengths, 1024)
    progress = np.linspace(0, 1, round(rate * seconds))
    cycles = np.cumsum(pitch * (1.05 - 0.1 * progress)) / rate
    wave = period[(cycles * 1024).astype(int) % 1024] / np.abs(period).max()
    return 0.5 * wave * np.abs(np.sin(3 * np.pi * progress))


def write_speech(path, speaker, rate=16_000):
    write_audio(path, voice_of(speaker, (path.parent.name, path.name), rate, 1), rate, 0.001)


def write_audio(path, samples, rate, noise):
    path.parent.mkdir(parents=True, exist_ok=True)
    samples = (samples + noise * random_of(path.parent.name, path.name).standard_normal(len(samples))).astype(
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


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def seed_of(*words):
    return zlib.crc32(repr(words).encode())


def random_of(*words):
    return np.random.default_rng(seed_of(*words))
