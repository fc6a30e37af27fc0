"""What every format reads into and writes from."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from accounts.errors import InputError
from corpus.scales import format_score

MAX_FILE_BYTES = 256 * 1024**2
MAX_TEXT_LENGTH = 20_000
MAX_NAME_LENGTH = 150
MAX_ANNOTATORS = 1_000


def line_error(source: str, line: int, problem: str) -> InputError:
    return InputError(f"{source}, line {line}: {problem}")


@dataclass(slots=True)
class Row:
    """One pair. The texts are empty in formats that hold only scores."""

    text1: str = ""
    text2: str = ""
    key: str = ""
    scores: dict[str, float] = field(default_factory=dict)
    # A gold score that came without the scores behind it.
    given_gold: float | None = None
    pairing: str = ""
    source: str = ""
    line: int = 0

    @property
    def gold(self) -> float | None:
        if self.scores:
            return math.fsum(self.scores.values()) / len(self.scores)
        return self.given_gold

    def score_cells(self, annotators: list[str]) -> list[str]:
        return [format_score(self.scores[n]) if n in self.scores else "" for n in annotators]

    def error(self, problem: str) -> InputError:
        return line_error(self.source, self.line, problem)


@dataclass
class Table:
    rows: list[Row]
    annotators: list[str] = field(default_factory=list)
    newline: str = "\n"
    notes: list[str] = field(default_factory=list)


def annotators_of(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row.scores))


def check_row(row: Row, *, needs_texts: bool) -> None:
    """Refuse what no database or export could hold."""
    if needs_texts or row.text1 or row.text2:
        for which, text in (("first", row.text1), ("second", row.text2)):
            if not text.strip():
                raise row.error(f"the {which} text is empty.")
            if len(text) > MAX_TEXT_LENGTH:
                raise row.error(f"the {which} text is over {MAX_TEXT_LENGTH:,} characters.")
    elif not row.key:
        raise row.error("the pair has no id.")
    names = (row.key, row.pairing, *row.scores)
    if max(map(len, names)) > MAX_NAME_LENGTH:
        raise row.error(f"an id or a name is over {MAX_NAME_LENGTH} characters.")
    if "" in row.scores:
        raise row.error("a score has no annotator.")
    everything = "".join((row.text1, row.text2, *names))
    if "\0" in everything:
        raise row.error("it holds a NUL character, so the file is damaged or is not text.")
    try:
        everything.encode()
    except UnicodeEncodeError:
        raise row.error("it holds half of a surrogate pair, often a cut emoji.") from None
