"""Cross-validate a model on a project's scored pairs, as a job."""

from django.db import transaction

from annotation.results import Scope, score_table
from corpus.access import Access
from corpus.models import Pairing
from jobs.models import Job
from jobs.running import Run
from modelling.models import Experiment
from modelling.similarity import MODELS
from modelling.similarity.evaluation import check_enough, evaluate


def create_experiment(
    access: Access, *, pairing: Pairing, model: str, folds: int, seeds: int
) -> Experiment:
    access.require_lead()
    check_enough(
        sum(row.gold is not None for row in score_table(access, Scope(pairing)).rows), folds
    )
    with transaction.atomic():
        access.record("experiment.started", model=model, pairing=pairing.name)
        job = Job.objects.create(kind="experiment")
        return access.project.experiments.create(
            job=job, pairing=pairing, model=model, folds=folds, seeds=seeds
        )


def run_experiment(run: Run) -> None:
    experiment = run.job.experiment
    experiment.result = evaluate(
        MODELS[experiment.model],
        score_table(Access(experiment.project), Scope(experiment.pairing)).rows,
        folds=experiment.folds,
        seeds=experiment.seeds,
        on_progress=run.progress,
    )
    experiment.save(update_fields=["result"])
