"""Changes how fast speech goes but not its pitch, by waveform-similarity overlap-add (WSOLA)."""

import numpy as np

HOP = 256
WINDOW = np.hanning(2 * HOP + 1)[:-1].astype(np.float32)
# Either way, so that the search spans one period of a voice at 60 Hz.
SEARCH = 136


def at_speed(samples: np.ndarray, speed: float) -> np.ndarray:
    if speed == 1:
        return samples
    length = max(round(len(samples) / speed), 1)
    earliest = np.rint(np.arange(length // HOP + 2) * HOP * speed).astype(int)
    padded = np.pad(samples, (HOP + SEARCH, earliest[-1] + 3 * HOP + SEARCH - len(samples)))
    energies = np.cumsum(np.square(padded, dtype=np.float64))
    norms = np.sqrt(energies[HOP:] - energies[:-HOP] + 1e-9 * energies[-1] + 1e-30)

    starts = [SEARCH]
    for first in earliest[1:].tolist():
        # Of the frames near its time, the one that begins most as the last frame ends.
        ending = padded[starts[-1] + HOP : starts[-1] + 2 * HOP]
        likeness = np.correlate(padded[first : first + 2 * SEARCH + HOP], ending)
        starts.append(first + int((likeness / norms[first : first + len(likeness)]).argmax()))
    frames = np.lib.stride_tricks.sliding_window_view(padded, 2 * HOP)[starts] * WINDOW
    return (frames[:-1, HOP:] + frames[1:, :HOP]).ravel()[:length]
