"""Which failed jobs are worth another attempt."""

from collections.abc import Iterable
from pathlib import Path

# Opens a log's line about a fault in a file or a setting.
MISTAKE = "Error: "


def reports_a_mistake(logs: Iterable[str]) -> bool:
    """A job that was killed or crashed may do better next time. One that refused its input will not."""
    texts = (Path(log).read_text("utf-8", "replace") for log in logs if Path(log).exists())
    return any(line.startswith(MISTAKE) for text in texts for line in text.splitlines())
