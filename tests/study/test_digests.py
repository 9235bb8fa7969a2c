import ast

import pytest

from farvox.study.digests import canonical

SOURCE = '''
def scale(x, gain=2):
    """Louder."""
    return x * gain  # not in decibels
'''


def digest(source):
    return repr(canonical(ast.parse(source)))


@pytest.mark.parametrize(
    "edited",
    [
        SOURCE.replace("not in decibels", "linear"),
        SOURCE.replace("Louder", "Amplifies"),
        SOURCE.replace("x * gain", "(x\n        * gain)"),
        f'"""A module."""\n\n{SOURCE}',
    ],
)
def test_comments_docstrings_and_layout_do_not_count(edited):
    assert digest(edited) == digest(SOURCE)


@pytest.mark.parametrize(
    ("old", "new"), [("=2", "=3"), ("=2", "=2.0"), ("=2", "=None"), ("x * gain", "x + gain")]
)
def test_code_counts(old, new):
    assert digest(SOURCE.replace(old, new)) != digest(SOURCE)
