"""Tunes the C library's allocator for loops that free and reallocate the same large arrays."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_MMAP_MAX = -1, -3, -4


def keep_freed_memory() -> None:
    """glibc hands such arrays back to the kernel, and then pays a page fault for every 4 kB on reuse."""
    _set({M_MMAP_THRESHOLD: 32 << 20, M_TRIM_THRESHOLD: 512 << 20})


def keep_all_freed_memory() -> None:
    """Of any size: a training step frees gigabytes of activations that the next will need again."""
    _set({M_MMAP_MAX: 0, M_TRIM_THRESHOLD: -1})


def _set(options: dict[int, int]) -> None:
    if platform.libc_ver()[0] == "glibc":
        for option, value in options.items():
            ctypes.CDLL(None).mallopt(option, value)
