"""Commands that evaluate, train and apply models."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from modelling.similarity import MODELS
from modelling.similarity.interface import FUSIONS, WORD_SIMILARITIES
from nalik.cli import comparing, options
from nalik.cli.output import echo, print_json, print_notes, print_sheets, progress_bar
from nalik.cli.project_access import existing
from nalik.home import home

_RECIPE = (
    click.option("--model", type=click.Choice(MODELS), default="lexical", show_default=True),
    click.option("--project", metavar="SLUG", help="Use a project's pairs in place of files."),
    click.option("--pairing", help="Only this pairing of a project or a release."),
    click.option(
        "--encoder",
        default="",
        help="mbert, bertic, a Hugging Face name or a folder. encoder and best take several: A,B.",
    ),
    click.option(
        "--epochs", type=click.IntRange(1, 100), default=3, help="finetune; 3 by default."
    ),
    click.option("--fusion", type=click.Choice(FUSIONS), default=FUSIONS[0], help="deeppurple."),
    click.option(
        "--word-similarity",
        type=click.Choice(WORD_SIMILARITIES),
        default=WORD_SIMILARITIES[0],
        help="deeppurple.",
    ),
    click.option("--snippets", type=options.FILE, help="deeppurple: text to count words in."),
    click.option("--wordnet", metavar="DIR", default="", help="deeppurple: WordNet's folder."),
    click.option("--language", default="", help="Overrule the languages found: sr, or en,de."),
    options.reading,
)


def _recipe(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_RECIPE):
        command = option(command)
    return command


@click.command()
@click.argument("path", metavar="FILE", type=options.DATA, required=False)
@_recipe
@click.option("--extra", type=options.DATA, multiple=True, help="More training data.")
@click.option("--test", type=options.DATA, multiple=True, help="Test on these, without folds.")
@click.option("--folds", type=click.IntRange(2), default=10, show_default=True)
@click.option("--first-folds", type=click.IntRange(1), help="Run only this many of the folds.")
@click.option("--seeds", type=click.IntRange(1, 100), default=1, show_default=True)
@click.option("--by-story", is_flag=True, help="Keep pairs that share a story or a text together.")
@click.option("--curve", is_flag=True, help="Also train on an eighth, a quarter and a half.")
@click.option("--against", type=click.Choice(MODELS), help="Add a paired test against this model.")
@comparing.failures
@comparing.out
@options.as_json
def evaluate(path: Path | None, reading: dict[str, Any], as_json: bool, **given: Any) -> None:
    """Cross-validate a model on a file or a release, or train on it and test on others.

    An interrupted finetune goes on from its last whole fold when the command is repeated.
    """
    from nalik import scorers

    if any(MODELS[each].is_slow for each in (given["model"], given["against"]) if each):
        name = hashlib.sha256(ascii([path, reading, sorted(given.items())]).encode()).hexdigest()[
            :16
        ]
        given["resume"] = home() / f"folds-{name}.json"
    with progress_bar("Evaluating") as on_progress:
        result = scorers.evaluate(
            path or (),
            on_progress=on_progress,
            on_read=options.print_understood,
            **reading,
            **given,
        )
    if as_json:
        print_json(result)
    else:
        _print_evaluation(result)


def _print_evaluation(result: dict[str, Any]) -> None:
    from agreement.paper.sheet import Figure, figure_in
    from modelling.similarity.failure_sheets import failures_sheets
    from modelling.similarity.intervals import as_figures
    from modelling.similarity.sheets import evaluated

    def line(figures: dict[str, Any], label: str = "") -> None:
        r, rho = as_figures(figures)
        count = f"  n {figures['n']}" if "n" in figures else ""
        echo(f"r {r}  ρ {rho}{count}  {label}".rstrip())

    line(result)
    for kind, parts in result["groups"].items():
        for name, figures in parts.items():
            line(figures, name if kind == "pairing" else f"{kind}: {name}")
    for name, figures in result.get("files", {}).items():
        line(figures, name)
    if result["annotators"]:
        line(result["annotators"], "an annotator against the others")
    if "ceiling" in result:
        echo(f"r {figure_in(result, 'ceiling', 4)}  the ceiling")
    echo("Leaked pairs: {leaked:,}. Shared texts: {shared_texts:,}.".format(**result))
    for point in result.get("curve", ()):
        line(point, f"trained on {point['pairs']:,} pairs")
    if other := result.get("against"):
        line(other, other["model"])
        for parts in other["groups"].values():
            for name, figures in parts.items():
                line(figures, f"{other['model']}, {name}")
        p = (Figure(other["difference"][f"{name}_p"]) for name in ("pearson", "spearman"))
        line(other["difference"], "the difference; p {} and {}".format(*p))
    print_sheets(failures_sheets(evaluated(result)))
    print_notes(result["notes"])


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, type=options.DATA)
@_recipe
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="A new or empty folder.",
)
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
def train(paths: list[Path], out: Path, reading: dict[str, Any], **given: Any) -> None:
    """Train a model on the scored pairs of files, releases or a project, and save it."""
    from nalik import scorers

    with progress_bar("Training") as on_progress:
        scorer = scorers.train(
            paths,
            out=out,
            on_progress=on_progress,
            on_read=options.print_understood,
            **reading,
            **given,
        )
    print_notes(scorer.description["notes"])
    model, count = scorer.description["model"], scorer.description["data"]["pairs"]
    echo(f"Trained {model} on {count:,} pairs, and saved it in {out}.")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("path", metavar="FILE", type=options.DATA)
@options.reading
def score(folder: Path, path: Path, reading: dict[str, Any]) -> None:
    """Print a saved model's score for each pair of a file, a line each. DIR may be a zip."""
    from nalik import scorers

    with progress_bar("Scoring") as on_progress:
        scores = scorers.score(
            folder,
            path,
            on_progress=on_progress,
            on_read=options.print_understood,
            on_notes=print_notes,
            **reading,
        )
    echo("\n".join(f"{value:.4f}" for value in scores))


@click.command()
@options.project
@click.option("--encoder", default="", help="A Hugging Face name or a folder.")
@click.option("--off", is_flag=True, help="Suggest by words again. The vectors are kept.")
@options.as_json
def encode(slug: str, encoder: str, off: bool, as_json: bool) -> None:
    """Encode a project's pool, so that suggestions and stories go by meaning in any language."""
    access = existing(slug)
    from jobs.actions import run_here
    from modelling.pool_encoding import switch_off, switch_on

    if off:
        switch_off(access)
        result: dict[str, Any] = {"encoder": None, "texts": None, "notes": []}
        said = "Suggestions go by shared words."
    else:
        encoding = switch_on(access, encoder=encoder.strip())
        with progress_bar("Encoding") as on_progress:
            run_here(encoding.job, on_progress)
        encoding.refresh_from_db()
        notes = [encoding.note] if encoding.note else []
        result = {"encoder": encoding.encoder, "texts": encoding.vectors.count(), "notes": notes}
        said = "Suggestions go by meaning. Texts encoded by {encoder}: {texts:,}.".format(**result)
    if as_json:
        print_json(result)
    else:
        echo(said)
        print_notes(result["notes"])
