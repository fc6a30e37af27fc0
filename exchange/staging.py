"""Write an import's new pairs in batches that nothing shows, and then show them all at once.

SQLite has one writer, so annotators save their scores between the batches.
"""

import json
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from django.db import connection, transaction
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from annotation.models import Assignment
from annotation.models.scoring import random_ids
from corpus.bulk import insert_rows, update_rows
from corpus.formats import Row
from corpus.formats.spool import batches
from corpus.models import FREE, Member, Pair, Pairing, Project, Round, Text
from corpus.pairs import free_keys
from corpus.staged import staged_pairs
from corpus.text.detecting import DECLARED
from corpus.text.identity import identity
from corpus.twins import with_near_twins
from exchange.filling import answers_in, insert_answers
from exchange.languages import SideLanguages
from exchange.locking import let_others_write
from exchange.models import Import
from exchange.outcome import Changes, Remarks
from exchange.preparing import Ready, Side, prepared
from nalik_base.second_process import Call

Progress = Callable[[float, int], None]

_ROWS_A_COMMIT = 30_000
_MOST_PAIRS_A_COMMIT = 2500
_COMMITS_A_PAUSE = 10
_PAIR_COLUMNS = (
    "key", "pairing_id", "genre", "text1", "text2", "given_gold", "adjudicated", "repeats_text",
    "score_count", "condition", "spans", "extra", "language1", "language2",
)  # fmt: skip
_TEXT_COLUMNS = (
    "content", "folded", "fingerprint", "type", "side", "pair_id", "language", "language_source",
)  # fmt: skip


def _known_texts(project: Project, marks: list[str]) -> dict[str, tuple[int, int | None, str]]:
    """The id, side and language of each text that the project has, by fingerprint."""
    # The ORM takes longer over so long a list than the query does.
    slots = ", ".join(["%s"] * len(marks))
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT fingerprint, id, side, language FROM corpus_text "
            f"WHERE project_id = %s AND fingerprint IN ({slots})",
            [project.pk, *marks],
        )
        return {mark: (pk, side, tag) for mark, pk, side, tag in cursor.fetchall()}


@dataclass
class _Plan:
    rows: list[Row]
    # By _PAIR_COLUMNS.
    pairs: list[tuple[Any, ...]]
    # Texts that no pair uses yet, with their row's place, and the ids of those that the pool has.
    fresh: list[tuple[int, Side]]
    in_pool: dict[str, int]


class Staging:
    """Adds an import's new pairs. With no round it only counts them, and remarks on them."""

    def __init__(
        self,
        project: Project,
        record: Import | None,
        round_: Round | None,
        members: dict[str, Member],
        file_keys: set[str],
        remarks: Remarks,
        languages: SideLanguages,
    ) -> None:
        self._languages = languages
        self.project, self.round, self.remarks = project, round_, remarks
        self._import_id = record.pk if record else 0
        self.pairs: Counter[str] = Counter()
        self.scores = self.gold_alone = 0
        self._members = {name: member.pk for name, member in members.items()}
        self._excluded = {name for name, member in members.items() if member.is_excluded}
        # Their staged answers are withdrawn until the end, or their lists would show them.
        self._people = {
            each.pk for each in members.values() if each.annotates or each.kind != Member.Kind.FILE
        }
        self._last_text = Text.objects.aggregate(last=Max("pk", default=0))["last"]
        self._free_keys = (key for key in free_keys(project) if key not in file_keys)
        self._last_id = Pair.objects.aggregate(last=Max("pk", default=0))["last"]
        self._taken_keys = set(project.pairs.values_list("key", flat=True).iterator())
        # Texts of the pool stay free until the end: by fingerprint, the id, pair, side and type.
        self._claims: dict[str, tuple[int, int, int, str]] = {}
        # The declared language of such a text, by its id.
        self._declared: dict[int, str] = {}
        self._previewed: set[str] = set()
        self._previewed_near: dict[str, str] | None = None if round_ else {}
        # In the order that `_remark` tests them.
        self._possible_remarks = (
            _("the gold is not the mean of the scores, and was kept as an adjudication"),
            _("a text is used again; the pair is kept"),
            _("a text differs from another only in accents or signs; both are kept"),
            _("another pair has this id, so this one got a new id"),
            _("a text holds a tab or line break, which tab-separated exports write as a space"),
        )

    def add(
        self, rows: Iterator[tuple[Row, Pairing]], count: int, progress: Progress | None, call: Call
    ) -> Sequence[int]:
        """The new pairs' ids. In a preview those are below 0, so that they name no pair."""
        size = min(_MOST_PAIRS_A_COMMIT, _ROWS_A_COMMIT // (3 + min(len(self._members), 30)))
        coming = prepared(batches(rows, size), self._languages, call, is_preview=not self.round)
        if self.round is None:
            for ready in coming:
                self._plan(ready)
            return range(-count, 0)
        pair_ids = array("q")
        for ready in coming:
            with transaction.atomic():
                self.project.lock()
                plan = self._plan(ready)
                ids = self._write_pairs(self.round, plan)
                self._write_texts(plan, ids)
                self._write_answers(self.round, plan, ids)
            pair_ids.extend(ids)
            if progress:
                progress(len(pair_ids), count)
            let_others_write(even_if_idle=len(pair_ids) // size % _COMMITS_A_PAUSE == 0)
        return pair_ids

    def _new_ids(self) -> dict[str, int]:
        """Of the pairs that anyone has added since the last look, by key."""
        # Not by project, whose index SQLite would then read from its start.
        found = list(Pair.objects.filter(pk__gt=self._last_id).values_list("pk", "project", "key"))
        ids = {key: pk for pk, project_id, key in found if project_id == self.project.pk}
        self._taken_keys.update(ids)
        self._last_id = max(found, default=[self._last_id])[0]
        return ids

    def _key_for(self, row: Row) -> str:
        key = row.key
        while not key or key in self._taken_keys:
            key = next(self._free_keys)
        self._taken_keys.add(key)
        return key

    def _plan(self, ready: list[Ready]) -> _Plan:
        self._new_ids()
        marks = [side.mark for _row, _pairing, both in ready for side in both]
        pool = _known_texts(self.project, marks)
        used = self._previewed if self.round is None else set()
        used.update(mark for mark, known in pool.items() if known[1] or mark in self._claims)
        unknown = [mark for mark in marks if mark not in pool]
        near = with_near_twins(self.project, unknown, self._previewed_near)
        plan = _Plan([], [], [], {mark: known[0] for mark, known in pool.items()})
        for place, (row, pairing, (first, second)) in enumerate(ready):
            key, repeats = self._key_for(row), False
            for side in (first, second):
                if side.mark in pool and side.language.source != DECLARED:
                    side.language = side.language._replace(language=pool[side.mark][2])
                if side.mark in used:
                    repeats = True
                else:
                    used.add(side.mark)
                    plan.fresh.append((place, side))
            languages = first.language.language, second.language.language
            plan.rows.append(row)
            plan.pairs.append(self._cells(row, key, pairing, repeats) + languages)
            self.scores += len(row.scores)
            self.gold_alone += row.given_gold is not None and not row.scores
            self._remark(
                row, key, repeats=repeats, is_near=first.mark in near or second.mark in near
            )
        for pairing, count in Counter(pairing for _row, pairing, _both in ready).items():
            self.pairs[pairing.name] += count
        return plan

    def _cells(self, row: Row, key: str, pairing: Pairing, repeats: bool) -> tuple[Any, ...]:
        """By _PAIR_COLUMNS, up to the languages."""
        answered = len({*row.scores, *row.undecided_by} - self._excluded)
        adjudicated = row.given_gold if row.scores else None
        spans, extra = (
            row.spans and json.dumps(row.spans),
            json.dumps(row.extra) if row.extra else "{}",
        )
        return (
            key, pairing.pk, row.genre, row.text1, row.text2, row.given_gold, adjudicated,
            repeats, answered, row.condition, spans, extra,
        )  # fmt: skip

    def _remark(self, row: Row, key: str, *, repeats: bool, is_near: bool) -> None:
        both = row.text1 + row.text2
        applies = (
            row.given_gold is not None and row.scores,
            repeats,
            is_near,
            row.key not in ("", key),
            "\t" in both or "\r" in both or "\n" in both,
        )
        for remark in compress(self._possible_remarks, applies):
            self.remarks.add(remark, row)

    def _write_pairs(self, round_: Round, plan: _Plan) -> list[int]:
        place = {"project_id": self.project.pk, "round_id": round_.pk}
        staged = {"state": Pair.State.STAGED, "import_id": self._import_id}
        insert_rows(Pair, _PAIR_COLUMNS, plan.pairs, shared=place | staged)
        ids = self._new_ids()
        return [ids[pair[0]] for pair in plan.pairs]

    def _write_texts(self, plan: _Plan, pair_ids: list[int]) -> None:
        texts = []
        for place, each in plan.fresh:
            if pk := plan.in_pool.get(each.mark):
                self._claims[each.mark] = pk, pair_ids[place], each.number, each.type
                if each.language.source == DECLARED:
                    self._declared[pk] = each.language.language
            else:
                cells = each.content, each.folded, each.mark, each.type, each.number
                texts.append((*cells, pair_ids[place], *each.language))
        insert_rows(Text, _TEXT_COLUMNS, texts, shared={"project_id": self.project.pk})

    def _write_answers(self, round_: Round, plan: _Plan, pair_ids: list[int]) -> None:
        given = [
            (pair_id, self._members[name], round_.pk, is_repeat, state, value)
            for pair_id, row in zip(pair_ids, plan.rows, strict=True)
            for name, is_repeat, state, value in answers_in(row)
        ]
        answers = [(pk, *each) for pk, each in zip(random_ids(len(given)), given, strict=True)]
        insert_answers((a for a in answers if a[2] not in self._people), self._import_id)
        of_people = (each for each in answers if each[2] in self._people)
        insert_answers(of_people, self._import_id, is_withdrawn=True)

    def _claim_arrivals(self, own: QuerySet[Pair]) -> None:
        """Claim the texts that came into the pool meanwhile, in the place of staged twins."""
        arrived = self.project.texts.filter(FREE, pk__gt=self._last_text)
        free = dict(arrived.values_list("fingerprint", "pk"))
        repeating = own.filter(repeats_text=True).select_related("pairing").order_by("pk")
        claimed = Counter(claim[1] for claim in self._claims.values())
        for pair in repeating.iterator() if free else ():
            sides = zip((1, 2), (pair.text1, pair.text2), pair.pairing.sides.types, strict=True)
            for number, content, text_type in sides:
                if (mark := identity(content)) in free and mark not in self._claims:
                    self._claims[mark] = free[mark], pair.pk, number, text_type
                    claimed[pair.pk] += 1
            if claimed[pair.pk] and claimed[pair.pk] + pair.texts.count() == 2:
                own.filter(pk=pair.pk).update(repeats_text=False)

    def show(self, changes: Changes) -> None:
        """Bring the pairs into the corpus, and note how the pool's texts that they use were.

        Call in a transaction that holds the project's lock.
        """
        own = staged_pairs(self.project).filter(import_id=self._import_id)
        self._claim_arrivals(own)
        for claims in batches(self._claims.values(), _MOST_PAIRS_A_COMMIT):
            texts = Text.objects.filter(pk__in=[each[0] for each in claims], side=None)
            free = dict(texts.values_list("pk", "type"))
            late = [pair_id for pk, pair_id, *_rest in claims if pk not in free]
            Pair.objects.filter(pk__in=late).update(repeats_text=True)
            update_rows(Text, ("pair_id", "side", "type"), (c for c in claims if c[0] in free))
            changes.pool_texts += free.items()
            declared = Text.objects.filter(pk__in=self._declared.keys() & free.keys())
            before = list(declared.values_list("pk", "language", "language_source"))
            after = ((pk, self._declared[pk], DECLARED) for pk, *_was in before)
            update_rows(Text, ("language", "language_source"), after)
            changes.pool_languages += before
        if self._people:
            Assignment.objects.filter(pair__in=own, member__in=self._people).update(
                is_withdrawn=False
            )
        own.update(state=Pair.State.ACTIVE)
