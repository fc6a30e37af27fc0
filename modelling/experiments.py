"""Cross-validate models on a project's scored pairs, as jobs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from annotation.results import Scope
from corpus.access import Access
from corpus.models import Pairing
from jobs.actions import cancel
from jobs.models import Job
from jobs.running import Run, Stopped
from modelling.models import Experiment, checksum
from modelling.recipes import already_started, check_recipe, training_data
from modelling.similarity import MODELS
from modelling.similarity.evaluation import Protocol, evaluate
from modelling.similarity.folds import check_enough
from modelling.similarity.intervals import paired_test
from modelling.similarity.summary import summarise
from nalik_base.errors import InputError
from releases.splits import stories_by_pair

GRID_EPOCHS = (1, 3, 5)
_PLOTTED = 2000


@transaction.atomic
def create_experiment(access: Access, *, pairing: Pairing, **recipe: Any) -> Experiment:
    experiment = Experiment(project=access.project, pairing=pairing, **recipe)
    check_recipe(access, experiment)
    if same := already_started(access, experiment):
        return same
    if not experiment.release:
        check_enough(Scope(pairing).with_gold(access).count(), experiment.folds)
    access.record("experiment.started", model=experiment.model, pairing=pairing.name)
    experiment.job = Job.objects.create(kind="experiment")
    experiment.save()
    return experiment


@transaction.atomic
def create_grid(access: Access, *, pairing: Pairing, **recipe: Any) -> list[Experiment]:
    """The paper's Tables 6 and 7: each pairing, by each kind of extra data, by each length."""
    pairings = [p for p in access.project.pairings.all() if Scope(p).with_gold(access).exists()]
    extras: list[dict[str, Any]] = [{}]
    extras += [{"with_other_pairings": True}] if len(pairings) > 1 else []
    extras += [{"extra_project": recipe["extra_project"]}] if recipe.get("extra_project") else []
    settings = recipe.get("settings", {})
    has_epochs = "epochs" in MODELS[recipe["model"]].reads
    lengths = [{"epochs": n} for n in GRID_EPOCHS] if has_epochs else [{}]
    plain = recipe | {"with_other_pairings": False, "extra_project": None, "with_curve": False}
    return [
        create_experiment(access, pairing=each, **plain | extra | {"settings": settings | length})
        for each in pairings or [pairing]
        for extra in extras
        for length in lengths
    ]


def run_experiment(run: Run) -> None:
    experiment = run.job.experiment

    def keep(**fields: Any) -> None:
        if not Experiment.objects.filter(pk=experiment.pk).update(**fields):
            # It was deleted meanwhile.
            raise Stopped

    given = training_data(experiment.project, experiment)
    protocol = Protocol(
        given.rows,
        given.extra,
        folds=experiment.folds,
        seeds=experiment.seeds,
        by_story=experiment.by_story,
        with_curve=experiment.with_curve,
        stories=stories_by_pair(experiment.project) if experiment.by_story else {},
    )
    evaluation = evaluate(
        experiment.model,
        given.settings,
        protocol,
        run.progress,
        finished=experiment.finished_folds,
        after_fold=lambda: keep(finished_folds=experiment.finished_folds),
    )
    predicted = on_gold_scale(experiment, evaluation.gold, evaluation.runs)
    points = np.column_stack([evaluation.gold, predicted]).round(3)
    result = summarise(evaluation)
    result["points"] = np.random.default_rng(0).permutation(points)[:_PLOTTED].tolist()
    by_pair = np.vstack([evaluation.gold, evaluation.runs]).T.tolist()
    keep(
        result=result,
        settings=result["settings"],
        predictions=dict(zip((row.key for row in evaluation.rows), by_pair, strict=True)),
        checksums={row.key: checksum(row) for row in evaluation.rows},
        finished_folds={},
    )


def on_gold_scale(experiment: Experiment, gold: NDArray[Any], runs: NDArray[Any]) -> NDArray[Any]:
    """Each pair's prediction, averaged over the seeds, as a score to set against its gold."""
    predicted = runs.mean(axis=0)
    if not experiment.kind.is_on_scale and np.ptp(predicted):
        best_line = np.polyfit(predicted, gold, 1)
        predicted = np.polyval(best_line, predicted).clip(gold.min(), gold.max())
    return np.asarray(predicted)


@transaction.atomic
def delete_experiment(access: Access, *, experiment: Experiment) -> None:
    """Stop it if it is running, and take it off the leaderboard."""
    access.require_lead()
    cancel(experiment.job)
    if access.project.experiments.filter(pk=experiment.pk).delete()[0]:
        access.record("experiment.deleted", model=str(experiment), pairing=str(experiment.pairing))


def compare(first: Experiment, second: Experiment) -> dict[str, Any]:
    """The paired test, on the pairs that both were tested on with the same gold."""
    reused = {k for k, mark in first.checksums.items() if second.checksums.get(k, mark) != mark}
    shared = sorted(
        key
        for key, (gold, *_runs) in first.predictions.items()
        # Older experiments kept six decimals.
        if key in second.predictions and abs(second.predictions[key][0] - gold) < 1e-6
        if key not in reused
    )
    if len(shared) < 3:
        raise InputError(_("The two experiments have too few pairs in common."))
    a, b = (np.array([each.predictions[key] for key in shared]).T for each in (first, second))
    return paired_test(a[1:], b[1:], a[0])


def best_by_pairing(experiments: Sequence[Experiment]) -> list[Experiment]:
    defined = [each for each in experiments if each.result["pearson"] is not None]
    by_r = sorted(defined, key=lambda each: (each.result["pearson"], each.pk))
    return list({each.pairing_id: each for each in by_r}.values())
