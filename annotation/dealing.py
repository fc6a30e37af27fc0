"""Give pairs to annotators. Call in a transaction that holds the project's lock."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Container, Iterable

from django.db.models import Count, Exists, OuterRef, QuerySet

from annotation.models import ID_RANGE, Assignment, random_id
from corpus.bulk import insert_rows
from corpus.models import Member, Pair, Project, Round

# A repeat comes at least a quarter of the annotator's list after its original.
_REPEAT_GAP = ID_RANGE // 4
_SCORED = Assignment.State.SCORED

# The ids of an assignment, its pair and its member.
Dealt = tuple[int, int, int]


def annotator_ids(project: Project) -> list[int]:
    return list(project.members.filter(annotates=True).values_list("pk", flat=True))


def _least_loaded(members: Iterable[int], load: Counter[int], wanted: int) -> list[int]:
    chosen = sorted(members, key=lambda member: (load[member], random.random()))[: max(wanted, 0)]
    load.update(chosen)
    return chosen


def _can_repeat(assignment_id: int) -> bool:
    return assignment_id < ID_RANGE - _REPEAT_GAP - 1


def _repeat_of(assignment_id: int, pair: int, member: int, cursor: int = 0) -> Dealt:
    return random.randrange(max(assignment_id + _REPEAT_GAP, cursor), ID_RANGE), pair, member


def _assign(dealt: Iterable[Dealt], **shared: bool) -> None:
    insert_rows(Assignment, ("id", "pair_id", "member_id"), sorted(dealt), shared=shared)


class Dealer:
    """Deals a round's new pairs, and keeps the loads even from one batch to the next."""

    def __init__(self, round_: Round) -> None:
        self.members = annotator_ids(round_.project)
        self._wanted = round_.annotators_per_pair or len(self.members)
        # Only the first three quarters of a list can be repeated, so those need a higher chance.
        self._chance = round_.repeat_percent / 100 * 4 / 3
        self._load: Counter[int] = Counter()
        if self._wanted < len(self.members):
            waiting = _originals(round_).filter(is_withdrawn=False).exclude(state=_SCORED)
            self._load.update(dict(waiting.values_list("member_id").annotate(Count("pk"))))

    def deal(
        self, pair_ids: Iterable[int], held: Container[tuple[int, int]] = (), **shared: bool
    ) -> None:
        """`held` has the pairs and members that have an assignment already."""
        is_for_all = self._wanted >= len(self.members)
        dealt = [
            (random_id(), pair, member)
            for pair in pair_ids
            for member in (
                self.members
                if is_for_all
                else _least_loaded(self.members, self._load, self._wanted)
            )
            if (pair, member) not in held
        ]
        _assign(dealt, **shared)
        if self._chance:
            repeated = (e for e in dealt if _can_repeat(e[0]) and random.random() < self._chance)
            _assign((_repeat_of(*each) for each in repeated), is_repeat=True, **shared)


def _originals(round_: Round) -> QuerySet[Assignment]:
    return Assignment.objects.filter(pair__round=round_, is_repeat=False)


def redeal(round_: Round, changed: Member | None = None) -> None:
    """Fit the round's assignments to its rules, its pairs and today's team. Scores stay.

    Where everyone scores every pair, only the member who has `changed` needs looking at.
    """
    members = list(round_.project.members.all())
    if round_.annotators_per_pair:
        _redeal_shares(round_, round_.annotators_per_pair)
    else:
        members = [changed] if changed else members
        for member in members:
            _give_every_pair(round_, member)
    for member in members:
        _redeal_repeats(round_, member)


def _give_every_pair(round_: Round, member: Member) -> None:
    mine = member.assignments.filter(is_repeat=False)
    listed = mine.filter(pair__round=round_, is_withdrawn=False)
    if not (member.annotates and round_.is_open):
        listed.update(is_withdrawn=True)
        return
    pairs = round_.pairs.in_corpus()
    listed.exclude(pair__state=Pair.State.ACTIVE).update(is_withdrawn=True)
    mine.filter(pair__in=pairs, is_withdrawn=True).update(is_withdrawn=False)
    missing = pairs.filter(~Exists(mine.filter(pair=OuterRef("pk")))).order_by("pk")
    _assign((random_id(), pair, member.pk) for pair in missing.values_list("pk", flat=True))


def _redeal_shares(round_: Round, per_pair: int) -> None:
    members = annotator_ids(round_.project) if round_.is_open else []
    pair_ids = list(round_.pairs.in_corpus().values_list("pk", flat=True))
    existing: set[tuple[int, int]] = set()
    scored: dict[int, set[int]] = defaultdict(set)
    waiting: dict[int, set[int]] = defaultdict(set)
    fields = _originals(round_).values_list("pair_id", "member_id", "state", "is_withdrawn")
    for pair, member, state, is_withdrawn in fields:
        existing.add((pair, member))
        if state == _SCORED:
            scored[pair].add(member)
        elif not is_withdrawn:
            waiting[pair].add(member)

    listed = {(pair, member) for pair in pair_ids for member in members if member in scored[pair]}
    listed |= _share_out(pair_ids, members, per_pair, scored, waiting) if members else set()
    _assign((random_id(), pair, member) for pair, member in listed - existing)
    originals = _originals(round_).values_list("pk", "pair_id", "member_id")
    _list_only(
        _originals(round_), {pk for pk, pair, member in originals if (pair, member) in listed}
    )


def _share_out(
    pair_ids: list[int],
    members: list[int],
    per_pair: int,
    scored: dict[int, set[int]],
    waiting: dict[int, set[int]],
) -> set[tuple[int, int]]:
    """Who is still to score each pair. People keep their pairs, up to an even share."""
    places = {pair: max(per_pair - len(scored[pair]), 0) for pair in pair_ids}
    even_share = math.ceil(sum(places.values()) / len(members))
    load: Counter[int] = Counter()
    holders = {}
    # Whoever has too many gives them up evenly, so that a newcomer is not paired with one person.
    held = Counter(member for pair in pair_ids for member in waiting[pair])
    for pair in pair_ids:
        keepers = waiting[pair].intersection(members)
        if keepers and held[busiest := max(keepers, key=held.__getitem__)] > even_share:
            keepers.remove(busiest)
            held[busiest] -= 1
        holders[pair] = _least_loaded(keepers, load, places[pair])
    for pair in pair_ids:
        free = set(members) - scored[pair] - set(holders[pair])
        holders[pair] += _least_loaded(free, load, places[pair] - len(holders[pair]))
    return {(pair, member) for pair in pair_ids for member in holders[pair]}


def _redeal_repeats(round_: Round, member: Member) -> None:
    mine = member.assignments.filter(pair__round=round_)
    repeats = {each.pair_id: each for each in mine.filter(is_repeat=True)}
    if not (repeats or round_.repeat_percent):
        return
    originals = dict(mine.filter(is_repeat=False, is_withdrawn=False).values_list("pair_id", "pk"))
    wanted = round(len(originals) * round_.repeat_percent / 100)
    usable = [each for each in repeats.values() if each.pair_id in originals]
    usable.sort(key=lambda each: (each.state != _SCORED, each.is_withdrawn))
    kept = {e.pk for rank, e in enumerate(usable) if rank < wanted or e.state == _SCORED}
    _list_only(mine.filter(is_repeat=True), kept)
    fresh = [
        (pk, pair) for pair, pk in originals.items() if pair not in repeats and _can_repeat(pk)
    ]
    if missing := min(max(wanted - len(kept), 0), len(fresh)):
        # Not before the place they have reached, or the repeats would all come at once.
        unscored = mine.filter(state=Assignment.State.UNSCORED, is_withdrawn=False)
        cursor = unscored.order_by("pk").values_list("pk", flat=True).first() or 0
        drawn = random.sample(fresh, missing)
        _assign((_repeat_of(*each, member.pk, cursor) for each in drawn), is_repeat=True)


def _list_only(assignments: QuerySet[Assignment], wanted: set[int]) -> None:
    """Withdraw the assignments that are not wanted, and bring back those that are."""
    listed = set(assignments.filter(is_withdrawn=False).values_list("pk", flat=True))
    for ids, is_withdrawn in ((list(listed - wanted), True), (list(wanted - listed), False)):
        for start in range(0, len(ids), 5000):
            Assignment.objects.filter(pk__in=ids[start : start + 5000]).update(
                is_withdrawn=is_withdrawn
            )


def redeal_open_rounds(project: Project, changed: Member | None = None) -> None:
    for round_ in project.rounds.filter(kind=Round.Kind.SCORING, is_open=True):
        redeal(round_, changed)
