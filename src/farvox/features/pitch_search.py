"""Kaldi's pitch tracker (compute-kaldi-pitch-feats): a Viterbi search over normalised cross-correlations.

Ghahremani et al., A pitch extraction algorithm tuned for automatic speech recognition, ICASSP 2014.
Costs are rounded to float32 at the same points as in Kaldi, since near-ties decide many frames.
"""

import numpy as np
from numba import njit

from farvox.audio import RATE
from farvox.features.framing import KALDI_SCALE
from farvox.features.lanes import WIDTH, if_less, load, multiply_add, repeat, smallest, sqrt, store

SEARCH_RATE = 4000
DECIMATION = RATE // SEARCH_RATE
WINDOW, SHIFT = 100, 40
LOWEST_PITCH, HIGHEST_PITCH, SOFT_LOWEST_PITCH = 50, 400, 10
LAG_STEP, PENALTY, BALLAST = 0.005, 0.1, 7000
# Whole-sample lags to measure: the pitch range, widened for the interpolating filter.
FIRST_LAG, LAST_LAG = 8, 82
MEASURED = 3 * WIDTH
# A frame's pitch is fixed once the search is 5 s past it, which bounds memory.
HISTORY, LOOKAHEAD = 2048, 512
HUGE = 1e30


def _windowed_sinc(seconds: np.ndarray, cutoff: float, zeros: int, rate: float) -> np.ndarray:
    phase = 2 * cutoff * seconds
    hann = np.where(abs(phase) < zeros, 0.5 + 0.5 * np.cos(np.pi * phase / zeros), 0)
    return (hann * np.sinc(phase) * 2 * cutoff / rate).astype(np.float32)


def _candidate_lags() -> np.ndarray:
    lags = [np.float32(1 / HIGHEST_PITCH)]
    while (lag := np.float32(float(lags[-1]) * (1 + float(np.float32(LAG_STEP))))) <= 1 / LOWEST_PITCH:
        lags.append(lag)
    return np.array(lags)


def _bisection(below: int, above: int) -> list[tuple[int, int, int]]:
    """Each number between two, with its nearest neighbours among those listed before it."""
    middle = (below + above) // 2
    if middle == below:
        return []
    return [(middle, below, above), *_bisection(below, middle), *_bisection(middle, above)]


LAGS = _candidate_lags()
STATES = len(LAGS)
BLOCKS = -(-STATES // WIDTH)
PADDED = BLOCKS * WIDTH
_BLOCK_ORDER = np.array(_bisection(-1, BLOCKS))

LOW_PASS_LEAD = 7
LOW_PASS = KALDI_SCALE * _windowed_sinc((np.arange(16) - LOW_PASS_LEAD) / RATE, 1000, 1, RATE)

_offsets = LAGS - np.arange(FIRST_LAG, LAST_LAG + 1)[:, None] / SEARCH_RATE
_INTERPOLATION = np.zeros((len(_offsets), PADDED), np.float32)
_INTERPOLATION[:, :STATES] = _windowed_sinc(_offsets, SEARCH_RATE / 2, 5, SEARCH_RATE)
_REACH = np.array([np.flatnonzero(block.any(1))[[0, -1]] for block in np.hsplit(_INTERPOLATION, BLOCKS)])
_SOFT_LAGS = np.pad(np.float32(SOFT_LOWEST_PITCH) * LAGS, (0, PADDED - STATES))
_BASE_COST = np.pad(np.ones(STATES, np.float32), (0, PADDED - STATES), constant_values=HUGE)
_STATE_NUMBERS = np.arange(PADDED, dtype=np.float32)
# The cost of moving d states is at PADDED + d.
_MOVE_COST = np.arange(-PADDED, PADDED, dtype=np.float32) ** 2 * np.float32(np.log1p(LAG_STEP) ** 2 * PENALTY)


@njit(cache=True, fastmath=True)
def downsample(padded: np.ndarray) -> np.ndarray:
    """16 kHz to 4 kHz. Output i is centred on `padded[4 * i + LOW_PASS_LEAD]`."""
    signal = np.empty(max(0, (len(padded) - len(LOW_PASS)) // DECIMATION + 1), np.float32)
    for i in range(len(signal)):
        total = np.float32(0)
        for tap in range(len(LOW_PASS)):
            total += LOW_PASS[tap] * padded[np.uintp(DECIMATION * i + tap)]
        signal[i] = total
    return signal


@njit(cache=True)
def search(signal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each frame of a 4 kHz signal: the best index into LAGS, and the correlation at that lag."""
    frames = max(0, (len(signal) - WINDOW) // SHIFT + 1)
    states, correlations = np.empty(frames, np.int32), np.empty(frames, np.float32)
    if not frames:
        return states, correlations
    ballast = (_variance(signal) * WINDOW) ** 2 * BALLAST
    costs = np.empty((min(frames, HISTORY), PADDED), np.float32)
    plain = np.empty((len(costs), MEASURED), np.float32)
    damped = np.empty(MEASURED, np.float32)
    window = np.zeros(WINDOW + FIRST_LAG + MEASURED, np.float32)
    origins = np.empty(BLOCKS + 2, np.intp)

    fixed = 0
    for frame in range(frames):
        row = frame % HISTORY
        _correlate(signal, frame * SHIFT, ballast, window, damped, plain, row)
        if frame:
            _move(costs, (frame - 1) % HISTORY, row, origins)
        else:
            costs[row] = 0
        _add_local_cost(costs, row, damped)

        if frame == frames - 1 or frame - fixed == HISTORY - 1:
            state = int(np.argmin(costs[row]))
            for past in range(frame, fixed - 1, -1):
                if past < frame:
                    state = _best_origin(costs, past % HISTORY, state, 0, STATES - 1)
                states[past] = state
                correlations[past] = _interpolate(plain, past % HISTORY, state)
            fixed = frame - LOOKAHEAD
    return states, correlations


# Inlined by force: otherwise they round one way when just compiled, and another when loaded from the cache.
@njit(fastmath=True, forceinline=True)
def _variance(signal: np.ndarray) -> float:
    total = squares = 0.0
    for i in range(len(signal)):
        total += float(signal[i])
        squares += np.float64(signal[i]) ** 2
    return squares / len(signal) - (total / len(signal)) ** 2


@njit(fastmath=True, forceinline=True)
def _correlate(
    signal: np.ndarray,
    start: int,
    ballast: float,
    window: np.ndarray,
    damped: np.ndarray,
    plain: np.ndarray,
    row: int,
) -> None:
    """One frame's correlations with the ballast, which quiets weak frames, and without."""
    available = min(WINDOW + LAST_LAG, len(signal) - start)
    mean = energy = np.float32(0)
    for i in range(WINDOW):
        mean += signal[np.uintp(start + i)]
    mean /= np.float32(WINDOW)
    for i in range(available):
        window[i] = signal[np.uintp(start + i)] - mean
    window[available : WINDOW + LAST_LAG] = -mean
    for i in range(WINDOW):
        energy += window[i] * window[i]

    zero = repeat(0)
    for lag in range(0, MEASURED, WIDTH):
        inner = lagged_energy = zero
        for i in range(WINDOW):
            lagged = load(window, i + FIRST_LAG + lag)
            inner = multiply_add(repeat(window[i]), lagged, inner)
            lagged_energy = multiply_add(lagged, lagged, lagged_energy)
        norm = lagged_energy * repeat(energy)
        store(damped, lag, if_less(zero, norm, inner / sqrt(norm + repeat(ballast)), zero))
        store(plain, row * MEASURED + lag, if_less(zero, norm, inner / sqrt(norm), zero))


@njit
def _best_origin(costs: np.ndarray, row: int, state: int, low: int, high: int) -> int:
    """The state of `row` from which `state` is cheapest to reach, known to lie between `low` and `high`."""
    least, origins = repeat(HUGE), repeat(0)
    for first in range(low - low % WIDTH, max(low, high) + 1, WIDTH):
        cost = load(costs, row * PADDED + first) + load(_MOVE_COST, PADDED + first - state)
        origins = if_less(cost, least, load(_STATE_NUMBERS, first), origins)
        least = if_less(cost, least, cost, least)
    return int(smallest(if_less(repeat(smallest(least)), least, repeat(STATES - 1), origins)))


@njit
def _move(costs: np.ndarray, previous: int, row: int, origins: np.ndarray) -> None:
    """The cheapest way into each state.

    The cost of a move is convex, so best paths never cross: a block of states need only try the origins
    between those of its own first state and the next block's.
    """
    origins[-1], origins[BLOCKS] = 0, STATES - 1
    for turn in range(BLOCKS):
        block, below, above = _BLOCK_ORDER[turn, 0], _BLOCK_ORDER[turn, 1], _BLOCK_ORDER[turn, 2]
        origins[block] = _best_origin(costs, previous, block * WIDTH, origins[below], origins[above])
    origins[BLOCKS] = origins[BLOCKS - 1]  # The last block holds a single state.
    for block in range(BLOCKS):
        least = repeat(HUGE)
        for origin in range(min(origins[block], origins[block + 1]), origins[block + 1] + 1):
            moves = load(_MOVE_COST, PADDED + block * WIDTH - origin)
            cost = repeat(costs[previous, np.uintp(origin)]) + moves
            least = if_less(cost, least, cost, least)
        store(costs, row * PADDED + block * WIDTH, least)


@njit
def _add_local_cost(costs: np.ndarray, row: int, damped: np.ndarray) -> None:
    least = repeat(HUGE)
    for block in range(BLOCKS):
        first = block * WIDTH
        nccf = repeat(0)
        for lag in range(_REACH[block, 0], _REACH[block, 1] + 1):
            weights = load(_INTERPOLATION, lag * PADDED + first)
            nccf = multiply_add(repeat(damped[np.uintp(lag)]), weights, nccf)
        local = load(_BASE_COST, first) - nccf + load(_SOFT_LAGS, first) * nccf
        cost = load(costs, row * PADDED + first) + local
        store(costs, row * PADDED + first, cost)
        least = if_less(cost, least, cost, least)
    floor = repeat(smallest(least))
    for first in range(row * PADDED, (row + 1) * PADDED, WIDTH):
        store(costs, first, load(costs, first) - floor)


@njit
def _interpolate(plain: np.ndarray, row: int, state: int) -> np.float32:
    total = np.float32(0)
    for lag in range(_REACH[state // WIDTH, 0], _REACH[state // WIDTH, 1] + 1):
        total += plain[row, lag] * _INTERPOLATION[lag, state]
    return total
