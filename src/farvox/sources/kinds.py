"""The kinds of list that a study can name as a corpus."""

from farvox.sources import folder, kaldi_folder, sheet

READERS = {"sheet": sheet.read, "folder": folder.read, "kaldi": kaldi_folder.read}
