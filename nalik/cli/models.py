"""Commands that evaluate, train and apply models on files."""

from functools import partial
from pathlib import Path

import click

from corpus.formats import Row, merge, read_files
from corpus.scales import format_figure
from modelling.similarity import MODELS
from nalik.cli import options
from nalik.cli.output import print_json, print_notes, progress_bar

_model = click.option("--model", type=click.Choice(MODELS), default="lexical", show_default=True)


def _rows(
    paths: list[Path], format_name: str | None, encoding: str | None, notes: list[str]
) -> list[Row]:
    tables = [merge([table]) for table in read_files(paths, format_name, encoding)]
    notes.extend(note for table in tables for note in table.notes)
    return [row for table in tables for row in table.rows]


@click.command()
@click.argument("path", metavar="FILE", type=options.FILE)
@_model
@click.option("--extra", type=options.FILE, multiple=True, help="More training data.")
@click.option("--test", type=options.FILE, multiple=True, help="Test on these, without folds.")
@click.option("--folds", type=click.IntRange(2), default=10, show_default=True)
@click.option("--seeds", type=click.IntRange(1, 100), default=1, show_default=True)
@options.file_format
@options.encoding
@options.as_json
def evaluate(
    path: Path,
    model: str,
    extra: list[Path],
    test: list[Path],
    folds: int,
    seeds: int,
    format_name: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Cross-validate a model on a file, or train on it and test on others."""
    from modelling.similarity import evaluation

    notes: list[str] = []
    rows = partial(_rows, format_name=format_name, encoding=encoding, notes=notes)
    with progress_bar("Evaluating") as on_progress:
        result = evaluation.evaluate(
            MODELS[model],
            rows([path]),
            extra=rows(extra),
            test=rows(test),
            folds=folds,
            seeds=seeds,
            on_progress=on_progress,
        )
    result["notes"] += notes
    if as_json:
        print_json(result)
    else:
        r, rho = (format_figure(result[name], 4) for name in ("pearson", "spearman"))
        click.echo(f"r {r}  ρ {rho}  n {result['n']}")
        print_notes(result["notes"])


@click.command()
@options.files
@_model
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="A new or empty folder.",
)
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@options.file_format
@options.encoding
def train(
    paths: list[Path],
    model: str,
    out: Path,
    seed: int,
    format_name: str | None,
    encoding: str | None,
) -> None:
    """Train a model on the scored pairs in files, and save it."""
    from modelling.similarity.saving import train_and_save

    notes: list[str] = []
    count = train_and_save(model, _rows(paths, format_name, encoding, notes), out, seed)
    print_notes(notes)
    click.echo(f"Trained {model} on {count:,} pairs, and saved it in {out}.")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.argument("path", metavar="FILE", type=options.FILE)
@options.file_format
@options.encoding
def score(folder: Path, path: Path, format_name: str | None, encoding: str | None) -> None:
    """Print a saved model's score for each pair of a file, a line each."""
    from modelling.similarity.evaluation import texts_of
    from modelling.similarity.saving import load_model

    model = load_model(folder)
    (table,) = read_files([path], format_name, encoding)
    print_notes(table.notes)
    click.echo(
        "\n".join(f"{value:.4f}" for value in model.predict(list(map(texts_of, table.rows))))
    )
