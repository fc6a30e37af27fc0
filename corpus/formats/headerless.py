"""Cells of the formats that have no header: pairs, CLSS, STSAnno and SemEval."""

import re
from itertools import islice

from accounts.wording import gettext as _
from corpus.formats.source import Cells, Source, is_number, sniff_delimiter

_SPREADSHEET_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_BREAKS = str.maketrans("\t\r\n", "   ")


def read_cells(source: Source) -> list[Cells]:
    """Tab-separated with no quoting, unless a spreadsheet has saved the file its own way."""
    sample = [line for _number, line in islice(source.filled_lines(), 20)]
    is_tabbed = 2 * sum("\t" in line for line in sample) >= len(sample)
    delimiter = None if is_tabbed else sniff_delimiter("\n".join(sample[len(sample) // 2 :]))
    if delimiter := source.delimiter or delimiter:
        rows = list(source.quoted_cells(delimiter))
    else:
        rows = [(number, line.split("\t")) for number, line in source.filled_lines()]
        if _is_spreadsheet_quoted(rows):
            rows = list(source.quoted_cells("\t"))
    for _number, cells in rows:
        while not cells[-1].strip():
            cells.pop()
    return _without_title(source, rows)


def _is_spreadsheet_quoted(rows: list[Cells]) -> bool:
    # A text may itself be a quotation, so one pair of outer quotes proves nothing.
    cells = [cell for _number, row in rows for cell in row]
    with_quotes = [cell for cell in cells if '"' in cell]
    return all(map(_SPREADSHEET_QUOTED.fullmatch, with_quotes)) and (
        any('""' in cell for cell in with_quotes)
        or all('"' in cell or is_number(cell) for cell in cells if cell)
    )


def _without_title(source: Source, rows: list[Cells]) -> list[Cells]:
    start = next((index for index, (_, cells) in enumerate(rows) if len(cells) > 1), 0)
    if start == 0:
        return rows
    line, cells = rows[start]
    # Otherwise the lone cell could be a pair that lost its tab, which must be refused.
    is_set_apart = line > rows[start - 1][0] + 1 or is_number(cells[0])
    if not is_set_apart:
        return rows
    source.notes.append(
        _("{file}: what stands above line {line} was taken as a title.").format(
            file=source.name, line=line
        )
    )
    return rows[start:]


def check_width(source: Source, row: Cells, widths: tuple[int, ...], layout: str) -> None:
    line, cells = row
    if len(cells) not in widths:
        cause = _("a tab too many") if len(cells) > max(widths) else _("a missing tab or text")
        expected = _(" or ").join(map(str, widths))
        problem = _("expected {expected} columns ({layout}) but found {found}; look for {cause}.")
        raise source.error(
            line, problem.format(expected=expected, layout=layout, found=len(cells), cause=cause)
        )


def write_line(cells: list[str], newline: str) -> str:
    """With no quoting to protect them, tabs and line breaks inside a text become spaces."""
    line = "\t".join(cells)
    if line.count("\t") >= len(cells) or "\n" in line or "\r" in line:
        line = "\t".join(cell.translate(_BREAKS) for cell in cells)
    return line + newline
