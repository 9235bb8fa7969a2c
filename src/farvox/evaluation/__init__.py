"""Metrics, fusion and calibration, as in the BOSARIS toolkit. A higher score means "same speaker"."""

from farvox.evaluation.metrics import Metrics, evaluate

__all__ = ["Metrics", "evaluate"]
