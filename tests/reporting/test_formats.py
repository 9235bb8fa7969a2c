import csv
import re

import numpy as np
import pytest

from farvox.reporting.formats.latex import latex
from farvox.reporting.formats.markdown import markdown
from farvox.reporting.formats.spreadsheet import spreadsheet
from farvox.reporting.table import Grid, Row, Table


def table_of(text):
    """With the text in every place that can hold a user's words."""
    return Table(text, [Grid([Row.of(text, "n")], [Row.of(text, "1")], text)], [text], [text], [{text: text}])


@pytest.mark.parametrize(
    ("text", "in_markdown", "in_latex", "in_csv"),
    [
        ("=1+1", "=1+1", "=1+1", "'=1+1"),
        ("-1+1", "-1+1", "-1+1", "'-1+1"),
        ("@home", "@home", "@home", "'@home"),
        ("-1.5", "-1.5", "-1.5", "-1.5"),
        ("<b>", r"\<b\>", r"\textless{}b\textgreater{}", "<b>"),
        ("a_b & 5%", r"a\_b \& 5%", r"a\_b \& 5\%", "a_b & 5%"),
        ("远场", "远场", "远场", "远场"),
        ("$x$", r"\$x\$", r"\$x\$", "$x$"),
        ("a|b", r"a\|b", r"a\textbar{}b", "a|b"),
        (r"[1]\input{x}", r"\[1\]\\input{x}", r"{[}1{]}\textbackslash{}input\{x\}", r"[1]\input{x}"),
        ('two\n\n"lines",', 'two "lines",', 'two "lines",', 'two\n\n"lines",'),
    ],
)
def test_users_text_stays_text(text, in_markdown, in_latex, in_csv):
    table = table_of(text)

    assert markdown(table).count(in_markdown) == 5
    assert latex(table, "one").count(in_latex) == 5
    assert list(csv.reader(spreadsheet(table).splitlines(keepends=True))) == [[in_csv], [in_csv]]


def test_no_text_changes_the_shape_of_a_table():
    rng = np.random.default_rng(0)
    for _ in range(300):
        table = table_of("x" + "".join(rng.choice(list("\\|&{}%$#^~_*\n a"), 8)))
        bare_markdown, bare_latex = (
            re.sub(r"\\.", "", text) for text in (markdown(table), latex(table, "t"))
        )

        assert bare_markdown.count("|") == 9
        assert bare_latex.count("&") == 2
        assert bare_latex.count("{") == bare_latex.count("}")
        assert not set(bare_latex) & set("$#^~_")
