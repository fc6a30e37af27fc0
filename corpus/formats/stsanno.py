"""One annotator's file: a score or `?` before the two texts, or the texts alone."""

from collections.abc import Iterator
from pathlib import PurePath

from accounts.wording import gettext as _
from corpus.formats.headerless import check_width, read_cells, write_line
from corpus.formats.source import Source, is_number
from corpus.formats.table import Row, Table
from corpus.scales import format_score


def read(source: Source) -> Table:
    annotator = source.name.removesuffix(PurePath(source.name).suffix)
    rows = []
    for line, cells in read_cells(source):
        check_width(source, (line, cells), (2, 3), _("a score, if given, and two texts"))
        if len(cells) == 2 and (is_number(cells[0]) or cells[0] == "?"):
            raise source.error(line, _("the score is followed by one text, not two."))
        scores = source.scores(line, {annotator: cells[0]}) if len(cells) == 3 else {}
        skipped_by = (annotator,) if cells[0].strip() == "?" else ()
        rows.append(Row(cells[-2], cells[-1], scores=scores, skipped_by=skipped_by, line=line))
    if any(value % 0.25 for row in rows for value in row.scores.values()):
        source.notes.append(
            _("{file}: the scores are means, so they were taken as gold.").format(file=source.name)
        )
        for row in rows:
            row.given_gold = row.scores.pop(annotator, None)
    return Table(rows, [annotator] if any(row.scores or row.skipped_by for row in rows) else [])


def write(table: Table) -> Iterator[str]:
    for row in table.rows:
        unscored = ["?"] if row.skipped_by else []
        score = unscored if (gold := row.gold) is None else [format_score(gold)]
        yield write_line([*score, row.text1, row.text2], table.newline)
