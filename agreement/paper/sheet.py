"""A table, and the formats in which a paper can take it."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import cyrtranslit

from corpus.formats.spreadsheet import guard
from corpus.scales import format_figure

_LATEX = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
    "α": r"$\alpha$", "ρ": r"$\rho$", "κ": r"$\kappa$", "−": "$-$", "×": r"$\times$",
}  # fmt: skip
_IN_T1 = "đĐłŁøØßæÆœŒ–—„“”‘’«»…·"


@dataclass(frozen=True)
class Figure:
    """A number, perhaps with its 95% interval."""

    value: float | None
    interval: list[float] | None = None
    places: int = 3

    @property
    def text(self) -> str:
        return format_figure(self.value, self.places)

    @property
    def bounds(self) -> str:
        if self.value is None or self.interval is None:
            return ""
        return "[{}, {}]".format(*(format_figure(each, self.places) for each in self.interval))

    def __str__(self) -> str:
        return f"{self.text} {self.bounds}".strip()


Cell = str | int | Figure


@dataclass
class Sheet:
    name: str
    title: str
    headings: list[str]
    rows: list[list[Cell]]
    note: str = ""

    @property
    def _lines(self) -> list[Sequence[Cell]]:
        return [self.headings, *self.rows]

    def as_csv(self) -> str:
        """Unrounded, with the bounds of each interval in columns of their own."""
        columns = [[row[place] for row in self.rows] for place in range(len(self.headings))]
        written: list[list[object]] = []
        for heading, cells in zip(self.headings, columns, strict=True):
            written.append([guard(heading), *map(_plain, cells)])
            intervals = [cell.interval if isinstance(cell, Figure) else None for cell in cells]
            for side, word in enumerate(("low", "high") if any(intervals) else ()):
                written.append(
                    [guard(f"{heading} {word}"), *(each and each[side] for each in intervals)]
                )
        # The mark makes Excel read it as UTF-8.
        buffer = io.StringIO("\ufeff")
        buffer.seek(1)
        csv.writer(buffer).writerows(zip(*written, strict=True))
        return buffer.getvalue()

    def as_markdown(self) -> str:
        lines = [
            [escape_markdown(cell) if isinstance(cell, str) else str(cell) for cell in row]
            for row in self._lines
        ]
        lines.insert(1, ["---", *["---:"] * (len(self.headings) - 1)])
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def as_latex(self) -> str:
        """A whole document for pdfLaTeX, from which the table can be copied."""
        head, *body = (
            " & ".join(f"{{{_latex(str(cell))}}}" for cell in row) + r" \\" for row in self._lines
        )
        lines = [
            r"\documentclass{article}",
            r"\usepackage[T1]{fontenc}",
            r"\usepackage{graphicx}",
            r"\begin{document}",
            r"\begin{table}",
            r"\centering\footnotesize",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{l{'r' * (len(self.headings) - 1)}}}",
            r"\hline",
            head,
            r"\hline",
            *body,
            r"\hline",
            r"\end{tabular}}",
            rf"\caption{{{_latex(f'{self.title}. {self.note}'.strip())}}}",
            r"\end{table}",
            r"\end{document}",
        ]
        return "\n".join(lines) + "\n"


def _plain(cell: Cell) -> object:
    return (
        guard(cell) if isinstance(cell, str) else cell.value if isinstance(cell, Figure) else cell
    )


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", " ".join(text.split()))


def _latex(text: str) -> str:
    """Serbian Cyrillic becomes Latin, and what T1 fonts lack its code point."""

    def character(each: str) -> str:
        is_accented = each < "\u0180" and unicodedata.normalize("NFD", each)[0].isascii()
        is_known = each.isprintable() and (is_accented or each in _IN_T1)
        return _LATEX.get(each) or (each if is_known else f"(U+{ord(each):04X})")

    latin = cyrtranslit.to_latin(unicodedata.normalize("NFC", " ".join(text.split())), "sr")
    return "".join(map(character, latin))
