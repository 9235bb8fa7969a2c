"""Randomness that depends on what it is for, never on the order in which it is asked for."""

import hashlib

import numpy as np


def number(*purpose: object) -> int:
    text = "\0".join(map(str, purpose))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1


def generator(*purpose: object) -> np.random.Generator:
    return np.random.default_rng(number(*purpose))
