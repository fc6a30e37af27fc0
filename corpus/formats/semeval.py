"""`longer, shorter, id` (2014) or two sentences (2012), with gold scores in a file beside it."""

from collections.abc import Iterator
from pathlib import Path

from accounts.errors import InputError
from accounts.wording import gettext as _
from corpus.formats.headerless import check_width, read_cells, write_line
from corpus.formats.source import Source
from corpus.formats.table import Row, Table
from corpus.scales import format_score


def gold_path(path: Path) -> Path:
    if ".input." in path.name:
        return path.with_name(path.name.replace(".input.", ".gs."))
    return path.parent / f"{path.stem}.gs{path.suffix}"


def read(source: Source) -> Table:
    lines = read_cells(source)
    has_ids = 2 * sum(len(cells) > 2 for _number, cells in lines) > len(lines)
    rows = []
    for line, cells in lines:
        if has_ids:
            check_width(source, (line, cells), (3,), _("two texts and an id"))
            key = cells[2].strip()
            genre = key.partition("-")[0].lower() if "-" in key else ""
            rows.append(Row(cells[1], cells[0], key=key, genre=genre, line=line))
        else:
            check_width(source, (line, cells), (2,), _("two texts"))
            rows.append(Row(cells[0], cells[1], line=line))
    path = gold_path(source.path)
    if path.exists():
        _add_gold(rows, source, Source.open(path))
    else:
        source.notes.append(
            _("{file}: no {gold_file} lies beside it, so it has no gold.").format(
                file=source.name, gold_file=path.name
            )
        )
    return Table(rows)


def _add_gold(rows: list[Row], source: Source, gold: Source) -> None:
    lines = list(gold.filled_lines())
    if len(lines) != len(rows):
        raise InputError(
            _("{gold_file} has {scores} scores, but {file} has {pairs} pairs.").format(
                gold_file=gold.name, scores=len(lines), file=source.name, pairs=len(rows)
            )
        )
    for row, (line, cell) in zip(rows, lines, strict=True):
        row.given_gold = gold.score(line, cell)


def write(table: Table) -> Iterator[str]:
    for row in table.rows:
        yield write_line([row.text2, row.text1, row.key], table.newline)


def write_gold(table: Table) -> Iterator[str]:
    for row in table.rows:
        yield ("NA" if (gold := row.gold) is None else format_score(gold)) + table.newline
