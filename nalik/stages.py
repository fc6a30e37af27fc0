"""The workflow as a project's home page shows it."""

from collections import Counter
from dataclasses import dataclass

from django.utils.translation import gettext as _

from annotation.best_worst.workload import answers_in, tuple_counts
from annotation.building import Destination, own_build_records
from annotation.calibration import submissions
from annotation.guidelines import current_guideline
from annotation.lists import state_counts
from annotation.model_annotators.labels import LEFT_OUT
from annotation.models import Assignment, BuildRecord
from annotation.practice import must_practise
from annotation.review import review_queue
from annotation.shares import left_in_project
from corpus.access import Access
from corpus.models import FREE
from corpus.staged import without_staged
from corpus.templatetags.figures import pairing_name


@dataclass
class Stage:
    page: str
    title: str
    action: str
    figures: dict[str, int]
    is_done: bool
    # Whether what it needs is there.
    is_ready: bool = True
    progress: tuple[int, int] | None = None

    @property
    def is_due(self) -> bool:
        return self.is_ready and not self.is_done


def stages(access: Access) -> list[Stage]:
    return _lead_stages(access) if access.is_lead else _annotator_stages(access)


def _annotator_stages(access: Access) -> list[Stage]:
    if not access.annotates:
        return []
    member = access.require_annotator()
    counts = Counter(state_counts(member))
    counts.update(tuples := tuple_counts(member))
    # Pairs come first, where there are both.
    is_comparing = (
        0 < tuples["unscored"] + tuples["skipped"] == counts["unscored"] + counts["skipped"]
    )
    scored, assigned = counts["scored"] + counts["undecided"], sum(counts.values())
    free = access.project.texts.filter(FREE).count()
    is_held = must_practise(access)
    return [
        Stage(
            "practice" if is_held else "guidelines",
            _("Guidelines"),
            _("Pass the practice round") if is_held else _("Read the guidelines"),
            {_("Version"): current_guideline(access.project).version},
            is_done=not is_held and (scored > 0 or member.build_records.exists()),
        ),
        Stage(
            "build",
            _("Build"),
            _("Join two texts into a pair"),
            {
                _("Pairs you built"): own_build_records(access, Destination.CORPUS).count(),
                _("Free texts"): free,
            },
            is_done=scored < assigned and member.build_records.exists(),
            is_ready=free > 1,
        ),
        Stage(
            "compare" if is_comparing else "score",
            _("Scoring"),
            _("Pick the best and the worst") if is_comparing else _("Score your pairs"),
            {_("Scored"): scored, _("Left"): assigned - scored},
            is_done=0 < assigned == scored,
            is_ready=assigned > 0,
            progress=(scored, assigned),
        ),
    ]


def _lead_stages(access: Access) -> list[Stage]:
    project = access.project
    annotators = project.members.filter(annotates=True).count()
    documents, pairs = project.documents.count(), project.pairs.in_corpus().count()
    free = project.texts.filter(FREE).count()
    assignments = Assignment.objects.filter(member__in=project.members.all()).exclude(LEFT_OUT)
    scored = without_staged(project, assignments).filter(state=Assignment.State.SCORED).count()
    scored += answers_in(project).count()
    left = left_in_project(project)
    guideline = current_guideline(project)
    waiting = submissions(access).filter(verdict=BuildRecord.Verdict.WAITING).count()
    flagged = review_queue(access, "flagged").count()
    experiments = project.experiments.filter(result__isnull=False).count()
    # A corpus that came with its gold, and has nobody to score it, is there to test models.
    is_for_models = bool(pairs) and not (
        annotators or scored or project.pairs.in_corpus().filter(given_gold=None).exists()
    )
    return [
        Stage(
            "team",
            _("Team"),
            _("Invite annotators"),
            {_("Annotators"): annotators},
            is_done=annotators > 1 or scored > 0,
            is_ready=not is_for_models,
        ),
        Stage(
            "collect",
            _("Collect"),
            _("Crawl a news site, or upload texts or code"),
            {_("Documents"): documents, _("Free texts"): free},
            is_done=documents > 0 or pairs > 0,
        ),
        Stage(
            "calibration" if waiting else "guidelines",
            _("Guidelines"),
            _("Review the calibration pairs") if waiting else _("Write guidelines and calibrate"),
            {_("Version"): guideline.version, _("Examples"): len(guideline.examples)},
            is_done=not waiting
            and (not guideline.is_starter or bool(guideline.examples) or pairs > 0),
        ),
        Stage(
            "build",
            _("Build"),
            _("Join two texts into a pair"),
            {pairing_name(each): each.pairs.in_corpus().count() for each in project.pairings.all()},
            is_done=pairs > 0,
            is_ready=free > 1,
        ),
        Stage(
            "score" if access.annotates else "team",
            _("Scoring"),
            _("Score your pairs") if access.annotates else _("Follow the scoring"),
            {_("Scored"): scored, _("Left"): left},
            is_done=scored > 0 and left == 0,
            is_ready=pairs > 0 and not is_for_models,
            progress=(scored, scored + left),
        ),
        Stage(
            "review",
            _("Review"),
            _("Look at flagged and disputed pairs"),
            {_("Flagged"): flagged},
            is_done=scored > 0 and not flagged,
            is_ready=flagged > 0,
        ),
        Stage(
            "agreement",
            _("Agreement"),
            _("Read the agreement report"),
            {_("Scores"): scored},
            is_done=experiments > 0,
            is_ready=scored > 0,
        ),
        Stage(
            "files",
            _("Files"),
            _("Export the corpus, or import one"),
            {_("Pairs"): pairs},
            is_done=False,
            is_ready=False,
        ),
        Stage(
            "models",
            _("Models"),
            _("Cross-validate a model"),
            {_("Experiments"): experiments},
            is_done=experiments > 0,
            is_ready=scored > 0 or is_for_models,
        ),
    ]
