"""From a file on disk to lines and cells."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import chardet

from accounts.errors import InputError
from accounts.wording import gettext as _
from corpus.formats import xlsx
from corpus.formats.table import MAX_FILE_BYTES, line_error

_ENCODINGS = [
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp1251", "cp1252",
]  # fmt: skip
_NUMBER = re.compile(r"[+-]?([0-9]{1,9}([.,][0-9]*)?|[.,][0-9]+)([eE](-[0-9]{1,3}|\+?0?[0-9]))?")
_NO_SCORE = {"", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none"}

Cells = tuple[int, list[str]]


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def is_score(cell: str) -> bool:
    """A number, or one of the ways in which people write that there is none."""
    return is_number(cell) or cell.strip().lower() in _NO_SCORE


def sniff_delimiter(sample: str) -> str | None:
    try:
        return csv.Sniffer().sniff(sample[:4096], delimiters="\t;,").delimiter
    except csv.Error:
        return None


@dataclass
class Source:
    path: Path
    text: str
    # How messages name the file.
    name: str
    notes: list[str] = field(default_factory=list)
    # Known only for a workbook, whose text is written here with CSV quoting.
    delimiter: str | None = None

    @classmethod
    def open(cls, path: Path, encoding: str | None = None, name: str = "") -> "Source":
        name = name or path.name
        try:
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}.") from None
        return cls.of_bytes(data, path, encoding, name)

    @classmethod
    def of_bytes(
        cls, data: bytes, path: Path, encoding: str | None = None, name: str = ""
    ) -> "Source":
        name = name or path.name
        if len(data) > MAX_FILE_BYTES:
            raise InputError(
                _("{name} is over the limit of {limit} MB.").format(
                    name=name, limit=MAX_FILE_BYTES // 1024**2
                )
            )
        if data.startswith(xlsx.MAGIC):
            return cls(path, xlsx.as_tabbed_text(data, name), name, delimiter="\t")
        encoding = encoding or _detect(data)
        if encoding is None:
            raise InputError(
                _("{name} is not a text file. Save it as CSV or tab-separated text.").format(
                    name=name
                )
            )
        try:
            text = data.decode(encoding)
        except LookupError:
            raise InputError(
                _("There is no encoding called {encoding}.").format(encoding=encoding)
            ) from None
        except UnicodeError as error:
            line = data[: getattr(error, "start", 0)].count(b"\n") + 1
            raise line_error(
                name, line, _("this is not valid {encoding}.").format(encoding=encoding)
            ) from None
        notes = (
            []
            if re.match("(?i)utf|ascii", encoding)
            else [_("{name} was read as {encoding}.").format(name=name, encoding=encoding)]
        )
        return cls(path, text.removeprefix("\ufeff"), name, notes)

    @cached_property
    def lines(self) -> list[str]:
        # Not `splitlines`, which also breaks at characters that texts may hold.
        return re.split("\r\n|\r|\n", self.text)

    @property
    def newline(self) -> str:
        return "\r\n" if self.text.startswith("\r\n", len(self.lines[0])) else "\n"

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in enumerate(self.lines, 1) if line.strip())

    def quoted_cells(self, delimiter: str, first_line: int = 1) -> Iterator[Cells]:
        """Rows under CSV quoting, each with the line on which it starts."""
        stream = io.StringIO(self.text, newline="")
        for _turn in range(first_line - 1):
            stream.readline()
        reader = csv.reader(stream, delimiter=delimiter, strict=True)
        line = first_line
        try:
            for cells in reader:
                if any(cell.strip() for cell in cells):
                    yield line, cells
                line = first_line + reader.line_num
        except csv.Error as error:
            raise self.error(
                line, _("a quote is not closed, or is misplaced ({error}).").format(error=error)
            ) from None

    def score(self, line: int, cell: str) -> float | None:
        if is_number(cell):
            return float(cell.replace(",", "."))
        if is_score(cell):
            return None
        raise self.error(line, _("“{cell}” stands where a score should be.").format(cell=cell[:40]))

    def scores(self, line: int, cells: dict[str, str]) -> dict[str, float]:
        values = {name: self.score(line, cell) for name, cell in cells.items()}
        return {name: value for name, value in values.items() if value is not None}

    def error(self, line: int, problem: str) -> InputError:
        return line_error(self.name, line, problem)


def _detect(data: bytes) -> str | None:
    # The whole file, since the first letter outside ASCII may come on its last line.
    return chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
