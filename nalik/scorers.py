"""Evaluate, train and score on files, DataFrames and projects, for the commands and for Python."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from corpus.formats import Row, Table, merge
from corpus.formats.frames import Data, inputs_in, is_path
from corpus.formats.merging import all_columns
from corpus.formats.registry import check_columns
from corpus.formats.source import Source
from modelling.similarity import MODELS, evaluation, runnable, saving
from modelling.similarity.data import rows_in, texts_of
from modelling.similarity.evaluation import OnProgress
from modelling.similarity.interface import FUSIONS, WORD_SIMILARITIES, Settings
from modelling.similarity.intervals import paired_test
from modelling.similarity.saving import Scorer
from modelling.similarity.summary import failures_in, summarise
from nalik.arguments import OnRead, Reading, check_reading, on_project, one_of, read_tables, whole
from nalik.corpora import warn_of
from nalik.progress import reporting
from nalik.results import Evaluation, check_folder
from nalik_base.errors import InputError
from nalik_base.files import check_destination, replacing

if TYPE_CHECKING:
    from corpus.access import Access

Place = str | os.PathLike[str]
# The name by which the first release's callers know it.
Paths = Data

_SCORED_AT_ONCE = 1000


@dataclass
class _Inputs:
    model: str
    settings: Settings
    reading: Reading
    rows: list[Row] = field(default_factory=list)
    stories: dict[str, list[int]] = field(default_factory=dict)
    # The ids of the pairs that their builders called hard.
    marked: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.model = runnable(self.model, self.settings, self.notes)

    def gather(
        self, data: Data, project: str | None, pairing: str | None, snippets: Place | None
    ) -> None:
        if bool(given := inputs_in(data)) == bool(project):
            raise InputError("Name either files or a project.")
        self.rows = on_project(project, self._read_project) if project else self.read(given)
        if pairing:
            self.rows = [row for row in self.rows if row.pairing == pairing]
            if not self.rows:
                raise InputError(f"No pair is marked as {pairing}.")
        if snippets is not None and (path := _name("snippets", snippets)):
            lines = Source.open(Path(path), self.reading.get("encoding")).filled_lines()
            self.settings = replace(self.settings, snippets=tuple(text for _n, text in lines))

    def read(self, data: Data, label: str = "") -> list[Row]:
        tables = read_tables(data, self.reading, check_names=False, label=label)
        self.tables += tables
        return rows_in(tables, self.notes)

    def _read_project(self, access: "Access") -> list[Row]:
        from modelling.models import SavedModel
        from modelling.recipes import training_data
        from modelling.systems import marked_hard
        from releases.splits import stories_by_pair

        chosen = {name: value for name, value in self.settings.plain().items() if value}
        given = training_data(access.project, SavedModel(model=self.model, settings=chosen))
        self.settings, self.stories = given.settings, stories_by_pair(access.project)
        self.marked = marked_hard(access)
        return given.rows

    def finish_reading(self, on_read: OnRead) -> None:
        check_columns(self.tables, self.reading.get("columns"))
        on_read(self.tables)


def _name(argument: str, value: Any) -> str:
    """A name or a path as the command line would give it, and several with commas between."""
    given = [] if value is None else value if isinstance(value, list | tuple) else [value]
    if not all(map(is_path, given)):
        raise InputError(f"{argument} is a name or a path, not {type(value).__name__}.")
    return ",".join(os.path.expanduser(each) for each in given)  # noqa: PTH111


def _settings(
    seed: int,
    encoder: object,
    epochs: int,
    fusion: str,
    word_similarity: str,
    *,
    wordnet: object,
    language: object,
) -> Settings:
    return Settings(
        seed=whole("seed", seed, 0),
        encoder=_name("encoder", encoder),
        epochs=whole("epochs", epochs, 1),
        fusion=fusion,
        word_similarity=word_similarity,
        wordnet=_name("wordnet", wordnet),
        language=_name("language", language),
    )


@contextmanager
def _progress(label: str, on_progress: OnProgress | None) -> Iterator[OnProgress]:
    """The caller's own function, or else lines on standard error once the run has grown long."""
    if on_progress:
        yield on_progress
        return
    with reporting(label) as step:
        yield step


def evaluate(
    paths: Data = (),
    *,
    model: str = "lexical",
    project: str | None = None,
    pairing: str | None = None,
    extra: Data = (),
    test: Data = (),
    folds: int = 10,
    first_folds: int | None = None,
    seeds: int = 1,
    by_story: bool = False,
    curve: bool = False,
    against: str | None = None,
    failures: bool = False,
    out: Place | None = None,
    encoder: Place | Sequence[Place] = "",
    epochs: int = 3,
    fusion: str = FUSIONS[0],
    word_similarity: str = WORD_SIMILARITIES[0],
    snippets: Place | None = None,
    wordnet: Place = "",
    language: str = "",
    seed: int = 0,
    resume: Place | None = None,
    on_progress: OnProgress | None = None,
    on_read: OnRead = lambda tables: None,
    **reading: Unpack[Reading],
) -> Evaluation:
    """What `nalik evaluate --json` prints. Each flag of the command is an argument here.

    `paths`, `extra` and `test` are each a path or a DataFrame, or several. Finished folds wait in
    the file `resume` until the whole run is done.
    """
    check_reading("evaluate", reading)
    check_folder(out)
    one_of("model", model, MODELS)
    if against:
        one_of("against", against, MODELS)
    folds, seeds = whole("folds", folds, 2), whole("seeds", seeds, 1)
    first_folds = None if first_folds is None else whole("first_folds", first_folds, 1)
    settings = _settings(
        seed, encoder, epochs, fusion, word_similarity, wordnet=wordnet, language=language
    )
    inputs = _Inputs(model, settings, reading)
    if seed:
        inputs.notes.append("seed changes nothing here: the runs take the seeds 0, 1, 2 and so on.")
    with _progress("Evaluating", on_progress) as tell:
        inputs.gather(paths, project, pairing, snippets)
        protocol = evaluation.Protocol(
            inputs.rows, inputs.read(extra, "extra"), inputs.read(test, "test"), folds, seeds,
            by_story, curve, first_folds, inputs.stories,
        )  # fmt: skip
        inputs.finish_reading(on_read)
        result = _run(inputs, protocol, against, failures, Path(resume) if resume else None, tell)
    if out:
        result.save(out)
    return result


def _run(
    inputs: _Inputs,
    protocol: evaluation.Protocol,
    against: str | None,
    failures: bool,
    kept: Path | None,
    on_progress: OnProgress,
) -> Evaluation:
    finished = json.loads(kept.read_bytes()) if kept and kept.exists() else {}

    def keep() -> None:
        if kept:
            with replacing(kept) as file:
                file.write(json.dumps(finished).encode())

    def run(model: str) -> evaluation.Evaluation:
        return evaluation.evaluate(model, inputs.settings, protocol, on_progress, finished, keep)

    result = summarise(found := run(inputs.model))
    if against:
        protocol.with_curve = False
        other = run(runnable(against, inputs.settings, inputs.notes))
        result["against"] = summarise(other)
        result["against"]["difference"] = paired_test(found.runs, other.runs, found.gold)
        if failures:
            result["against"]["failures"] = failures_in(other, inputs.marked)
    if failures:
        result["failures"] = failures_in(found, inputs.marked)
    if kept:
        kept.unlink(missing_ok=True)
    result["notes"] += inputs.notes
    result["columns"] = all_columns(inputs.tables)
    return Evaluation(result)


def train(
    paths: Data = (),
    *,
    model: str = "lexical",
    out: Place | None = None,
    project: str | None = None,
    pairing: str | None = None,
    encoder: Place | Sequence[Place] = "",
    epochs: int = 3,
    fusion: str = FUSIONS[0],
    word_similarity: str = WORD_SIMILARITIES[0],
    snippets: Place | None = None,
    wordnet: Place = "",
    language: str = "",
    seed: int = 0,
    on_progress: OnProgress | None = None,
    on_read: OnRead = lambda tables: None,
    **reading: Unpack[Reading],
) -> Scorer:
    """A scorer, trained as by `nalik train` on paths or DataFrames. Each flag is an argument.

    It is saved in `out`, a new or empty folder, or later by its `save(folder)`.
    """
    check_reading("train", reading)
    one_of("model", model, MODELS)
    settings = _settings(
        seed, encoder, epochs, fusion, word_similarity, wordnet=wordnet, language=language
    )
    if folder := _name("out", out):
        check_destination(Path(folder), "model")
    inputs = _Inputs(model, settings, reading)
    with _progress("Training", on_progress) as tell:
        inputs.gather(paths, project, pairing, snippets)
        inputs.finish_reading(on_read)
        scorer = saving.train(
            inputs.model, inputs.settings, inputs.rows, lambda share: tell(share, 1)
        )
        scorer.description["notes"] += inputs.notes
        if folder:
            scorer.save(folder)
    return scorer


def score(
    model: Scorer | Place,
    data: Data,
    *,
    on_progress: OnProgress | None = None,
    on_read: OnRead = lambda tables: None,
    on_notes: Callable[[list[str]], None] = warn_of,
    **reading: Unpack[Reading],
) -> list[float]:
    """What `nalik score` prints, unrounded: a score for each pair of a file or a DataFrame.

    `model` is a scorer, or the folder or zip of one. The command's notes are warnings.
    """
    check_reading("score", reading)
    on_read(tables := read_tables(data, reading))
    # A file with a row for each answer still gets one score for each pair.
    tables = [merge([table]) if table.is_long else table for table in tables]
    rows = [row for table in tables for row in table.rows]
    pairs, scores = list(map(texts_of, rows)), []
    with _progress("Scoring", on_progress) as tell:
        scorer = model if isinstance(model, Scorer) else saving.load_model(_name("model", model))
        on_notes([note for table in tables for note in table.notes] + scorer.cautions(rows))
        for start in range(0, len(pairs), _SCORED_AT_ONCE):
            tell(start, len(pairs))
            scores += scorer.predict(pairs[start : start + _SCORED_AT_ONCE])
    return scores
