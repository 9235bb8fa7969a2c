"""What jobs were measured to use."""

from farvox.study.files import Files


class Usage:
    def __init__(self, files: Files) -> None:
        self.files = files

    def file(self, name: str) -> str:
        """A rule's `benchmark`, named like its log."""
        return f"{self.files.results}/benchmarks/{name}.tsv"
