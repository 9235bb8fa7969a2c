"""Speaker verification far from the microphone and across domains."""

import importlib
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    # Loaded on first use, so that `import farvox` is instant and needs no torch.
    if name in ("audio", "evaluation", "features"):
        return importlib.import_module(f"farvox.{name}")
    raise AttributeError(f"module 'farvox' has no attribute {name!r}")
