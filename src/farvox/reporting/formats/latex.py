"""A `table` environment with booktabs rules, shrunk if it is wider than the line."""

from collections.abc import Iterator

from farvox.reporting.table import DAGGER, DASH, MINUS, SEPARATOR, WARNING, Cell, Grid, Part, Row, Table

ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # At the start of a row these would be taken for arguments of the line break before it.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "≈": r"$\approx$",
        "≥": r"$\geq$",
        "\N{MULTIPLICATION SIGN}": r"$\times$",
        DAGGER: r"\dag{}",
        DASH: "--",
        MINUS: "$-$",
    }
)
ROW_STYLES = {"published": r"\textit{%s}", "intervals": r"{\scriptsize %s}"}
FIT_TO_LINE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def latex(table: Table, name: str) -> str:
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\begin{table}[htbp]",
        r"\centering",
        rf"\caption{{{escaped(table.caption)}}}",
        rf"\label{{tab:{name}}}",
    ]
    for grid in table.grids:
        lines += [r"\par\medskip", FIT_TO_LINE, *_tabular(grid), "}"]
    if table.notes:
        notes = escaped(" ".join(table.notes))
        lines += [r"\par\medskip", rf"\parbox{{\linewidth}}{{\footnotesize {notes}}}"]
    return "\n".join([*lines, r"\end{table}", ""])


def escaped(text: str) -> str:
    return " ".join(text.split()).translate(ESCAPES)


def _tabular(grid: Grid) -> Iterator[str]:
    yield rf"\begin{{tabular}}{{l{'r' * (grid.width - 1)}}}"
    if grid.title:
        yield rf"\multicolumn{{{grid.width}}}{{l}}{{\textit{{{escaped(grid.title)}}}}} \\"
    yield r"\toprule"
    for row in grid.header[:-1]:
        yield _row(row)
        yield "".join(_underlines(row))
    yield _row(grid.header[-1])
    yield r"\midrule"
    for row in grid.body:
        if row.style == "total":
            yield r"\midrule"
        yield from map(_row, row.lines)
    yield r"\bottomrule"
    yield r"\end{tabular}%"


def _underlines(row: Row) -> Iterator[str]:
    last = 1
    for cell in row.cells[1:]:
        first, last = last + 1, last + cell.span
        if any(part.text for part in cell.parts):
            yield rf"\cmidrule(lr){{{first}-{last}}}"


def _row(row: Row) -> str:
    # Intervals would otherwise stand nearer the next row than their own.
    end = r" \\ \addlinespace" if row.style == "intervals" else r" \\"
    return " & ".join(_cell(cell, row.style) for cell in row.cells) + end


def _cell(cell: Cell, style: str) -> str:
    text = SEPARATOR.join(map(_part, cell.parts)) + (r"\textsuperscript{\dag}" if cell.marked else "")
    if text and style in ROW_STYLES:
        text = ROW_STYLES[style] % text
    return rf"\multicolumn{{{cell.span}}}{{c}}{{{text}}}" if cell.span > 1 else text


def _part(part: Part) -> str:
    text = rf"\textbf{{{escaped(part.text)}}}" if part.bold else escaped(part.text)
    if part.underlined:
        text = rf"\underline{{{text}}}"
    return text + (rf"\textsuperscript{{{WARNING}}}" if part.doubtful else "")
