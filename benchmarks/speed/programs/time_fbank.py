"""Times filterbanks on `minutes.npy`, cut into recordings of the given seconds."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from lhotse import Fbank, FbankConfig
from torchaudio.compliance import kaldi

from farvox.allocator import keep_freed_memory
from farvox.audio import FULL_SCALE, RATE
from farvox.features.filterbank import fbank, fbank_of_clips

BINS = 40
lhotse = Fbank(FbankConfig(num_filters=BINS, snip_edges=True, high_freq=0))
# Each with the scale at which it gives Kaldi's values.
FILTERBANKS = {
    "farvox": (1, lambda clips: [fbank(clip, BINS) for clip in clips.numpy()]),
    "farvox, batched": (1, lambda clips: fbank_of_clips(list(clips.numpy()), BINS)),
    "torchaudio": (FULL_SCALE, lambda clips: [kaldi.fbank(clip[None], num_mel_bins=BINS) for clip in clips]),
    "Lhotse": (FULL_SCALE, lambda clips: [lhotse.extract(clip, RATE) for clip in clips]),
    "Lhotse, batched": (FULL_SCALE, lambda clips: list(lhotse.extractor(clips))),
}

keep_freed_memory()
length, seconds = int(sys.argv[1]) * RATE, dict.fromkeys(FILTERBANKS, 0.0)
# Whichever ran first would pay for loading the libraries that all share.
for _, filterbank in FILTERBANKS.values():
    filterbank(torch.ones(1, length))
# A minute a turn, so that a change in the machine's load meets all alike.
for minute in torch.from_numpy(np.load("minutes.npy")):
    results = {}
    for name, (scale, filterbank) in FILTERBANKS.items():
        clips = minute.unfold(0, length, length) * scale
        with torch.inference_mode():
            start = time.process_time()
            features = filterbank(clips)
            seconds[name] += time.process_time() - start
        results[name] = np.concatenate(features)
        if not np.mean(abs(results[name] - results["farvox"]) < 2e-3) > 0.9999:
            sys.exit(f"{name} and farvox give different values")
Path("seconds.json").write_text(json.dumps(seconds))
