"""Bring files into a project: all or nothing, nothing twice, and on no silent guess."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.best_worst.design import make_tuples
from annotation.leasing import forget_plans
from corpus.access import Access
from corpus.formats import Row, Table
from corpus.formats.merging import all_columns
from corpus.formats.model_labels import is_marked
from corpus.formats.table import is_large
from corpus.models import Member, Pairing, Round
from exchange.annotators import check_distinct, settle_annotators
from exchange.batches import ScoresById, keep_file_ids
from exchange.best_worst import ComparedFiles
from exchange.choices import Choices, Question, Unsettled
from exchange.design import Values, describe_design, settle_scale
from exchange.filling import Filling
from exchange.languages import SideLanguages
from exchange.locking import import_lock
from exchange.matching import Matches, join_tables
from exchange.models import Import, Upload
from exchange.outcome import Changes, Imported, Remarks
from exchange.pairings import NewPairings, is_blank
from exchange.preparing import caller_for
from exchange.published import Published
from exchange.reading import describe_reading
from exchange.staging import Progress, Staging
from nalik_base.second_process import Call


def import_tables(
    access: Access,
    *,
    tables: Sequence[Table],
    choices: Choices | None = None,
    reading: dict[str, Any] | None = None,
    upload: Upload | None = None,
    progress: Progress | None = None,
) -> Imported:
    """Import what was read. `reading` holds the options that it was read with."""
    access.require_lead()
    access.require_unarchived()
    with import_lock(access.project, is_large=is_large(tables)), caller_for(tables) as call:
        work = _Work(access, tables, choices or Choices())
        if work.questions:
            raise Unsettled(work.questions)
        with transaction.atomic():
            access.project.lock()
            work.settle_design()
            round_ = work.round_for_pairs()
            record = access.project.imports.create(
                user=access.user,
                upload=upload,
                files=[table.name for table in tables],
                readings=[describe_reading(table, reading or {}) for table in tables],
                # What to take back if it dies.
                changes=vars(work.changes) | {"members": work.new_members},
            )
        staging = work.add_pairs(record, round_, progress, call)
        with transaction.atomic():
            access.project.lock()
            staging.show(work.changes)
            result = work.fill_in(record, staging)
            _finish(access, record, work, result)
            if round_:
                make_tuples(access, round_=round_)
    return result


def preview_import(
    access: Access, *, tables: Sequence[Table], choices: Choices | None = None
) -> tuple[Imported, list[Question]]:
    """What an import would do if its questions got their likeliest answers. Changes nothing."""
    access.require_lead()
    work = _Work(access, tables, choices or Choices())
    with transaction.atomic():
        work.settle_design()
        transaction.set_rollback(True)
    with caller_for(tables) as call:
        return work.fill_in(None, work.add_pairs(None, None, None, call)), work.questions


class _Work:
    """The steps that an import and its preview share. Making one only reads."""

    def __init__(self, access: Access, tables: Sequence[Table], choices: Choices) -> None:
        self.project = project = access.project
        self.remarks, self.changes = Remarks(), Changes()
        self._compared = ComparedFiles(project, tables, self.changes)
        self.tables, self.choices = (tables := self._compared.tables), choices
        self._joined, with_ids = join_tables(tables)
        self.matches = Matches(project, self._joined)
        self._by_id = ScoresById(project, with_ids, choices.ids_from, self.remarks)
        headed = {table.name: table.text_types for table in tables if table.text_types}
        self._new_pairings = NewPairings(project, self.matches.new, choices, headed)
        names = self._joined.annotators
        self._names, asked = settle_annotators(project, names, self._known(), choices.annotators)
        self.questions = [*self._new_pairings.questions, *self._by_id.questions, *asked]
        self._matched = len({pk for pk, _row in self._known()})
        self._values = Values.of(tables)
        self._members: dict[str, Member] = {}
        self._pairings: dict[str, Pairing] = {}
        self._new_annotators: list[str] = []
        self.new_members: list[int] = []

    def _known(self) -> Iterator[tuple[int, Row]]:
        return chain(self.matches.known(), self._by_id.rows())

    def settle_design(self) -> None:
        """Make room for the files in the project: a scale, pairings and members."""
        project = self.project
        if is_blank(project):
            self.changes.design = describe_design(project)
            project.newline = self.tables[0].newline
            project.save(update_fields=["newline"])
        settle_scale(project, self._values, self.remarks)
        self._compared.settle_scale()
        before = set(project.pairings.values_list("pk", flat=True))
        self._pairings = self._new_pairings.settle()
        self.changes.new_pairings = [p.pk for p in self._pairings.values() if p.pk not in before]
        for own, name in self._names.items():
            kind = Member.Kind.MODEL if is_marked(name) else Member.Kind.FILE
            from_file = {"kind": kind, "is_excluded": is_marked(name)}
            member, is_new = project.members.get_or_create(name=name, defaults=from_file)
            if is_new and member.is_excluded:
                said = _("%(name)s is a model, so its scores are left out until you include them.")
                self.remarks.say(said % {"name": name})
            while member.merged_into:
                member = member.merged_into
            self._members[own] = member
            if is_new:
                self._new_annotators.append(name)
                self.new_members.append(member.pk)
        self.changes.members = [each.pk for each in self._members.values()]
        check_distinct(self._members, is_settled=not self.questions)

    def round_for_pairs(self) -> Round | None:
        if not self.matches.new_count:
            return None
        has_scores = any(not is_gold for _value, is_gold in self._values.counts)
        return self._compared.round_for_pairs(has_scores=has_scores)

    def add_pairs(
        self, record: Import | None, round_: Round | None, progress: Progress | None, call: Call
    ) -> Staging:
        file_keys = {row.key for row in self.matches.new()}
        languages = SideLanguages(self.project, self.choices.both_languages, self.remarks)
        staging = Staging(
            self.project, record, round_, self._members, file_keys, self.remarks, languages
        )
        pairings = map(self._pairings.__getitem__, self._new_pairings.names)
        rows = zip(self.matches.new(), pairings, strict=True)
        self.matches.add_ids(staging.add(rows, self.matches.new_count, progress, call))
        return staging

    def fill_in(self, record: Import | None, staging: Staging) -> Imported:
        members = {name: member.pk for name, member in self._members.items()}
        import_id, replaces_gold = record.pk if record else None, self.choices.replaces_gold
        filling = Filling(
            import_id, members, self.remarks, self.changes, replaces_gold=replaces_gold
        )
        filling.add(self._known())
        pairs = chain(
            zip(self.matches.pair_ids, self.matches.rows, strict=True), self._by_id.rows()
        )
        compared = self._compared.add(record, pairs, self._members, self.remarks)
        if staging.gold_alone or self.changes.gold:
            self._say_whose_gold_counts()
        if self.choices.languages and self._matched:
            self.remarks.say(_("The pairs that the project had keep their languages and pairing."))
        workers = sum(each.kind == Member.Kind.CROWD for each in self._members.values())
        if workers and (staging.scores or filling.new_scores):
            # Every project's crowd has a "worker-1".
            said = _(
                "Annotators taken for this project's crowd workers of the same names: %(count)d. "
                "If they are other people, undo the import and rename them in the file."
            )
            self.remarks.say(said % {"count": workers})
        scale = self.project.scale
        return Imported(
            new_pairs=staging.pairs.total(),
            new_scores=staging.scores + filling.new_scores + compared,
            pairings=dict(staging.pairs),
            notes=self._joined.notes + self._by_id.notes + self.remarks.notes(),
            import_id=import_id,
            columns=all_columns(self.tables),
            matched_pairs=self._matched,
            new_annotators=self._new_annotators,
            changed_gold=filling.changed_gold,
            skipped_rows=sum(table.skipped_rows for table in self.tables),
            scale=[scale.low, scale.high, scale.step],
        )

    def _say_whose_gold_counts(self) -> None:
        if self.choices.keeps_imported_gold is None and not self.project.keeps_imported_gold:
            self.remarks.say(
                _(
                    "An imported gold counts until its pair is scored, and then gives way to the "
                    "scores. To keep it, choose so under Files or pass --imported-gold keep."
                )
            )


def _finish(access: Access, record: Import, work: _Work, result: Imported) -> None:
    keep_file_ids(record, work.matches, work.tables)
    record.result, record.changes = asdict(result), vars(work.changes)
    record.save(update_fields=["result", "changes"])
    if result.new_scores:
        # They fill places that the pairs on offer had.
        forget_plans(access.project)
    details: dict[str, Any] = {
        "pairs": result.new_pairs,
        "scores": result.new_scores,
        "number": record.pk,
    }
    access.record("files.imported", files=record.files, **details)
    if work.choices.keeps_imported_gold is not None:
        set_imported_gold(access, is_kept=work.choices.keeps_imported_gold)


@transaction.atomic
def set_imported_gold(access: Access, *, is_kept: bool) -> None:
    """Choose whether an imported gold stands once its pair is scored. Both stay stored."""
    access.require_lead()
    if access.project.keeps_imported_gold != is_kept:
        access.project.keeps_imported_gold = is_kept
        access.project.save(update_fields=["keeps_imported_gold"])
        access.record("project.imported_gold", kept=is_kept)


@transaction.atomic
def import_published(access: Access, *, corpus: Published, tables: Sequence[Table]) -> Imported:
    """Import a published corpus, whose credit the project keeps and passes on to its releases."""
    result = import_tables(access, tables=tables)
    project = access.project
    if corpus.credit not in project.credit:
        project.credit = f"{project.credit}\n\n{corpus.credit}".strip()
    project.licence = project.licence or corpus.licence
    project.language = project.language or corpus.language
    project.name = corpus.title if project.name == project.slug == corpus.slug else project.name
    project.save(update_fields=["name", "credit", "licence", "language"])
    return result
