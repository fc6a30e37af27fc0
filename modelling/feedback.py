"""What a model gives back to the project: ranked suggestions, and doubtful gold."""

import heapq
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.results import Scope, score_stream
from annotation.review import WITH_ANSWERS
from corpus.access import Access
from corpus.counting import Counted, counted
from corpus.models import Pair, Project
from modelling.experiments import best_by_pairing, on_gold_scale
from modelling.models import Experiment, SavedModel
from modelling.similarity.interface import TextPair
from modelling.training import scorer_of
from nalik_base.errors import InputError

_WORST = 100

logger = logging.getLogger(__name__)


@transaction.atomic
def set_ranking(access: Access, *, saved: SavedModel, ranks: bool) -> None:
    access.require_lead()
    if ranks and (not saved.kind.is_on_scale or not saved.archive):
        raise InputError(_("Only a trained model that scores on the project's scale can rank."))
    access.project.lock()
    access.project.saved_models.update(ranks_suggestions=False)
    access.project.saved_models.filter(pk=saved.pk).update(ranks_suggestions=ranks)
    access.record("model.ranks" if ranks else "model.rests", model=saved.model)


def suggestion_scorer(project: Project) -> Callable[[Sequence[TextPair]], list[float]] | None:
    saved = project.saved_models.filter(ranks_suggestions=True).first()
    try:
        return scorer_of(saved).predict if saved else None
    except (InputError, OSError) as error:
        # Building goes on without it. The model's own page shows the lead the cause.
        logger.warning("The model that ranks suggestions cannot be loaded: %s", error)
        return None


@dataclass
class Doubt:
    pair: Pair
    gold: float
    predicted: float


@dataclass
class Errors:
    """An experiment's predictions against the gold as it is now, which may have moved since."""

    # The gold and the prediction of the pairs on which they differ most, by id.
    worst: dict[str, tuple[float, float]]
    # How many of its pairs have another gold now, or have left the corpus.
    changed: int


def errors_of(access: Access, experiment: Experiment) -> Counted[Errors]:
    def find() -> Errors:
        keys = experiment.predictions
        columns = np.array(list(keys.values())).T
        predicted = on_gold_scale(experiment, columns[0], columns[1:]).tolist()
        rows = score_stream(access, Scope(experiment.pairing)).rows
        rows = filter(experiment.has_predicted, rows)
        gold = {row.key: each for row in rows if (each := row.gold) is not None}
        now = {key: (gold[key], p) for key, p in zip(keys, predicted, strict=True) if key in gold}
        worst = heapq.nlargest(_WORST, now, key=lambda key: abs(now[key][0] - now[key][1]))
        same = sum(abs(gold[key] - keys[key][0]) < 1e-5 for key in now)
        return Errors({key: now[key] for key in worst}, len(keys) - same)

    return counted(access.project, f"errors of experiment {experiment.pk}", find)


def doubts_from(
    access: Access, errors: Sequence[Errors], *, unreviewed: bool = False
) -> list[Doubt]:
    """The pairs with the worst errors, the worst first."""
    worst = {key: scores for each in errors for key, scores in each.worst.items()}
    pairs = access.project.pairs.in_corpus().filter(key__in=worst)
    pairs = pairs.filter(reviewed_at=None) if unreviewed else pairs
    doubts = [
        Doubt(pair, *worst[pair.key])
        for pair in pairs.select_related("pairing", "round").prefetch_related(WITH_ANSWERS)
    ]
    return sorted(doubts, key=lambda each: (-abs(each.gold - each.predicted), each.pair.pk))


def errors_of_the_best(access: Access) -> list[Counted[Errors]]:
    access.require_lead()
    recent = list(access.project.experiments.brief().done()[:100])
    return [errors_of(access, each) for each in best_by_pairing(recent)]


def doubtful_gold(access: Access) -> list[Doubt]:
    """Where each pairing's best model is furthest off, until a lead has reviewed the pair."""
    errors = [each.value for each in errors_of_the_best(access)]
    return doubts_from(access, errors, unreviewed=True)
