"""Bring files into a project: all or nothing, and nothing twice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.dealing import deal_new_pairs, redeal_open_rounds
from annotation.models import Assignment, random_id
from annotation.rounds import scoring_round
from corpus.access import Access
from corpus.bulk import insert_rows
from corpus.formats import Row, Table, merge
from corpus.formats.merging import Occurrences
from corpus.models import Member, Pair, Project, Round
from corpus.pairs import add_imported_pairs
from releases.fitting import fit_pairings, fit_scale, name_pairings
from releases.published import Published


@dataclass
class Imported:
    new_pairs: int = 0
    new_scores: int = 0
    # How many of the new pairs went into each pairing.
    pairings: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def import_tables(access: Access, *, tables: Sequence[Table], pairing: str = "") -> Imported:
    access.require_lead()
    project = access.project
    name_pairings(project, tables, pairing)
    table = merge(tables)
    result = Imported(notes=table.notes)
    with transaction.atomic():
        project.lock()
        fit_scale(project, tables)
        if not project.pairs.exists():
            project.newline = table.newline
            project.save(update_fields=["newline"])
        pair_ids = _save_pairs(project, table.rows, result)
        for name in table.annotators:
            member = project.members.get_or_create(name=name)[0]
            scored = [(pk, row) for pk, row in pair_ids if name in row.scores]
            _save_scores(member, scored, result)
            _save_skips(member, [pk for pk, row in pair_ids if name in row.skipped_by])
        if table.annotators and project.members.filter(annotates=True).exists():
            # The file's scores count towards the annotators that a pair needs.
            redeal_open_rounds(project)
        files = [each.rows[0].source for each in tables]
        access.record(
            "files.imported", files=files, pairs=result.new_pairs, scores=result.new_scores
        )
    return result


@transaction.atomic
def preview_import(access: Access, *, tables: Sequence[Table], pairing: str = "") -> Imported:
    """What the import would do. It is done, and then undone."""
    result = import_tables(access, tables=tables, pairing=pairing)
    transaction.set_rollback(True)
    return result


@transaction.atomic
def import_published(access: Access, *, corpus: Published, tables: Sequence[Table]) -> Imported:
    """The project keeps the corpus's credit, and passes it on to its releases."""
    result = import_tables(access, tables=tables)
    project = access.project
    if corpus.credit not in project.credit:
        project.credit = f"{project.credit}\n\n{corpus.credit}".strip()
    project.licence = project.licence or corpus.licence
    project.language = project.language or corpus.language
    project.save(update_fields=["credit", "licence", "language"])
    return result


def _save_pairs(project: Project, rows: list[Row], result: Imported) -> list[tuple[int, Row]]:
    """Add the pairs that are new, and return every row with its pair's id."""
    occurrences = Occurrences()
    stored = _standing(project).order_by("pk").values_list("pk", "text1", "text2")
    known = {occurrences.identify(text1, text2): pk for pk, text1, text2 in stored}
    occurrences = Occurrences()
    found = [
        (known.get(occurrences.identify(row.text1, row.text2)), row) for row in rows if row.text1
    ]
    new_rows = [row for pk, row in found if pk is None]
    pairings = fit_pairings(project, new_rows)
    pairs = [
        Pair(
            project_id=project.pk,
            pairing=pairings[row.pairing],
            key=row.key,
            genre=row.genre,
            text1=row.text1,
            text2=row.text2,
            given_gold=None if row.scores else row.given_gold,
            adjudicated=row.given_gold if row.scores else None,
        )
        for row in new_rows
    ]
    if pairs:
        round_ = scoring_round(project)
        for pair in pairs:
            pair.round_id = round_.pk
        add_imported_pairs(project, pairs)
        deal_new_pairs(round_, pairs)
    _describe_new_pairs(pairs, new_rows, result)

    matched = [(pk, row) for pk, row in found if pk is not None]
    matched += _matched_by_id(project, [row for row in rows if not row.text1])
    for pk, row in matched:
        if row.given_gold is not None and not row.scores:
            project.pairs.filter(pk=pk, given_gold=None).update(given_gold=row.given_gold)
    return [(pair.pk, row) for pair, row in zip(pairs, new_rows, strict=True)] + matched


def _standing(project: Project) -> QuerySet[Pair]:
    """Excluded pairs too, so that importing a file again does not bring them back."""
    return project.pairs.filter(round__kind=Round.Kind.SCORING).exclude(state=Pair.State.DISSOLVED)


def _matched_by_id(project: Project, rows: list[Row]) -> list[tuple[int, Row]]:
    by_key = dict(_standing(project).values_list("key", "pk")) if rows else {}
    for row in rows:
        if row.key not in by_key:
            problem = _("no pair has the id “%(id)s”. Import the texts first, with these ids.")
            raise row.error(problem % {"id": row.key})
    return [(by_key[row.key], row) for row in rows]


def _describe_new_pairs(pairs: list[Pair], rows: list[Row], result: Imported) -> None:
    result.new_pairs = len(pairs)
    result.pairings = dict(Counter(pair.pairing.name for pair in pairs))
    both = list(zip(pairs, rows, strict=True))
    for note, affected in (
        (
            _("the gold is not the mean of the scores, and was kept as an adjudication"),
            [row for pair, row in both if pair.adjudicated is not None],
        ),
        (_("a text is used again; the pair is kept"), [r for p, r in both if p.repeats_text]),
        (
            _("another pair has this id, so this one got a new id"),
            [row for pair, row in both if row.key not in ("", pair.key)],
        ),
        (
            _("a text holds a tab or line break, which tab-separated exports write as a space"),
            [row for row in rows if any(c in row.text1 or c in row.text2 for c in "\t\r\n")],
        ),
    ):
        _note(result, note, affected)


def _save_scores(member: Member, scored: list[tuple[int, Row]], result: Imported) -> None:
    """Fill in what the member has not scored. A score that they have is never replaced."""
    # Locked, so that a score given at this very moment is seen and kept.
    assignments = member.assignments.filter(is_repeat=False).select_for_update()
    held = {
        pair_id: (pk, value)
        for pk, pair_id, value in assignments.values_list("pk", "pair_id", "value")
    }
    filled = {}
    differing = []
    for pair_id, row in scored:
        value = row.scores[member.name]
        pk, current = held.get(pair_id, (None, None))
        if current is None:
            filled[pair_id] = pk or random_id(), pair_id, value
        elif current != value:
            differing.append(row)
    shared = {"state": Assignment.State.SCORED, "answered_at": timezone.now()}
    insert_rows(
        Assignment,
        ("id", "pair_id", "value"),
        sorted(filled.values()),
        # A new row is listed once they annotate here, and if the pair's round is open.
        shared=shared | {"member_id": member.pk, "is_withdrawn": True},
        update_existing=("value", *shared),
    )
    result.new_scores += len(filled)
    kept = _("%(name)s already has another score for this pair, which was kept")
    _note(result, kept % {"name": member.name}, differing)


def _save_skips(member: Member, pair_ids: list[int]) -> None:
    skipped = {"state": Assignment.State.SKIPPED, "answered_at": timezone.now()}
    for pair_id in pair_ids:
        held, _is_new = member.assignments.get_or_create(
            pair_id=pair_id, is_repeat=False, defaults={"is_withdrawn": True}
        )
        member.assignments.filter(pk=held.pk, state=Assignment.State.UNSCORED).update(**skipped)


def _note(result: Imported, note: str, rows: list[Row]) -> None:
    if rows:
        result.notes.append(
            _("%(file)s, line %(line)d: %(note)s (pairs like this: %(count)d).")
            % {"file": rows[0].source, "line": rows[0].line, "note": note, "count": len(rows)}
        )
