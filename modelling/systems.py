"""Outside systems' predictions, kept in a project, and any systems compared on its gold."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from cachetools import TTLCache
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from annotation.models import BuildRecord
from annotation.results import Scope, score_stream
from corpus.access import Access
from corpus.counting import Counted, counted
from corpus.formats import Row
from corpus.formats.leaks import leak_notes
from corpus.formats.source import Source
from corpus.formats.table import MAX_NAME_LENGTH
from corpus.models import Pairing
from modelling.models import Experiment, OutsideSystem, checksum
from modelling.similarity.comparing import MOST_SYSTEMS, add_failures, compare_systems, figures_of
from modelling.similarity.groups import annotator_baseline, ceiling_of
from modelling.similarity.matching import Gold, System, missing_note
from modelling.similarity.predictions import read_predictions
from nalik_base.errors import InputError

Result = dict[str, Any]

# A page that is polled, and each download from it, need not resample again.
_recent: TTLCache[object, Result] = TTLCache(20, ttl=300)
_lock = threading.Lock()


def current_rows(access: Access) -> list[Row]:
    """Every pair, in the order of an export."""
    return list(score_stream(access, Scope()).rows)


def marked_hard(access: Access) -> set[str]:
    records = BuildRecord.objects.filter(pair__in=Scope().pairs(access), is_hard=True)
    return set(records.values_list("pair__key", flat=True))


def add_system(
    access: Access,
    *,
    source: Source,
    name: str = "",
    pairing: Pairing | None = None,
    prediction_column: str = "",
    id_column: str = "",
) -> OutsideSystem:
    """Put a file's predictions on the leaderboard. A system may come in a file for each pairing."""
    access.require_lead()
    rows = current_rows(access)
    gold = Gold(rows, pairing.name if pairing else None)
    columns = [prediction_column] if prediction_column else []
    (given,) = read_predictions(source, gold.ids, columns, id_column)
    matched = gold.match(given)
    said = matched.by_id
    predictions = {row.key: [said[row.key], checksum(row)] for row in rows if row.key in said}
    name = " ".join((name or given.name).split())[:MAX_NAME_LENGTH]
    # What is missing is told afresh each time, since pairs are added and scored.
    notes = [note for note in matched.notes if note != missing_note(source.name, matched)]
    with transaction.atomic():
        access.project.lock()
        system = access.project.outside_systems.filter(name=name).first()
        if system is None:
            if access.project.outside_systems.count() >= MOST_SYSTEMS:
                problem = _("A project holds at most %(limit)d outside systems. Delete one first.")
                raise InputError(problem % {"limit": MOST_SYSTEMS})
            system = OutsideSystem(project=access.project, name=name)
        if all(system.predictions.get(key) == each for key, each in predictions.items()):
            # A second click.
            return system
        if any(system.predictions.get(key, each) != each for key, each in predictions.items()):
            problem = _(
                "“%(name)s” already has other predictions for these pairs. "
                "Give this system another name, or delete that one."
            )
            raise InputError(problem % {"name": name})
        system.predictions |= predictions
        system.files.append(source.name)
        system.notes += notes
        system.save()
        access.record("system.added", model=name)
    return system


@transaction.atomic
def delete_system(access: Access, *, system: OutsideSystem) -> None:
    access.require_lead()
    if access.project.outside_systems.filter(pk=system.pk).delete()[0]:
        access.record("system.deleted", model=system.name)


def _outside(system: OutsideSystem, rows: Sequence[Row]) -> System:
    found = (system.predictions.get(row.key, (np.nan, 0)) for row in rows)
    values = [
        value if mark == checksum(row) else np.nan
        for row, (value, mark) in zip(rows, found, strict=True)
    ]
    return System(system.name, np.array([values], float), notes=list(system.notes))


def _own(name: str, experiments: Sequence[Experiment], rows: Sequence[Row]) -> System:
    """One recipe's out-of-fold predictions, from an experiment on each of its pairings."""
    said = {r.key: e.predictions[r.key] for e in experiments for r in filter(e.has_predicted, rows)}
    none = [np.nan] * (1 + experiments[0].seeds)
    gold, *runs = np.array([said.get(row.key, none) for row in rows], float).T
    notes = [
        f"{name}: {note}"
        for each in experiments
        if each.result.get("leaked")
        for note in leak_notes(each.result, each.result["n"])[:1]
    ]
    if changed := int((abs(gold - np.array([row.gold for row in rows])) > 1e-5).sum()):
        note = _("%(name)s: pairs whose gold has changed since it ran: %(count)d.")
        notes.append(note % {"name": name, "count": changed})
    return System(name, np.array(runs), notes=notes, is_on_scale=experiments[0].kind.is_on_scale)


def _joined(experiments: Sequence[Experiment], taken: set[str]) -> dict[str, list[Experiment]]:
    """By name. Experiments that differ only in their pairing are one system."""
    recipes: list[list[Experiment]] = []
    for each in experiments:
        alike = (
            own
            for own in recipes
            if own[0].title == each.title and all(e.pairing_id != each.pairing_id for e in own)
        )
        if same := next(alike, None):
            same.append(each)
        else:
            recipes.append([each])
    names = [*(str(own[0]) for own in recipes), *taken]
    return {
        str(own[0]) + "".join(f" #{e.pk}" for e in own if names.count(str(e)) > 1): own
        for own in recipes
    }


def _kept(access: Access, name: str, count: Callable[[], Result]) -> Counted[Result]:
    """Figures that hold until the next event. A large project's come in the background."""
    project = access.project

    def recent() -> Result:
        last_event = project.events.values_list("pk", flat=True).last()
        key = project.pk, project.created_at, last_event, name, translation.get_language()
        with _lock:
            found = _recent.get(key)
        if found is None:
            found = count()
            with _lock:
                _recent[key] = found
        return found

    return counted(project, name, recent, meanwhile={})


def comparison(
    access: Access,
    outside: Sequence[OutsideSystem],
    experiments: Sequence[Experiment],
    pairing: Pairing | None = None,
    rescale: bool | None = None,
) -> Counted[Result]:
    """What `nalik compare --failures` gives, against the gold as it is now."""
    access.require_lead()

    def count() -> Result:
        rows = [row for row in score_stream(access, Scope(pairing)).rows if row.gold is not None]
        own = [each for each in experiments if pairing in (None, each.pairing)]
        systems = [_outside(each, rows) for each in outside]
        joined = _joined(own, {each.name for each in outside}) if rows else {}
        systems += [_own(name, each, rows) for name, each in joined.items()]
        if not (systems := [each for each in systems if np.isfinite(each.runs).any()]):
            return {"systems": []}
        for system in systems:
            system.missing = [rows[n].key for n in np.flatnonzero(np.isnan(system.runs[0]))]
            system.notes += filter(None, [missing_note(system.name, system)])
        result = compare_systems(rows, systems)
        add_failures(result, rows, systems, marked_hard(access), rescale)
        return result

    chosen = [[each.pk for each in kind] for kind in (outside, experiments)]
    return _kept(access, f"comparison of {chosen} {pairing} {rescale}", count)


def standings(access: Access, outside: Sequence[OutsideSystem]) -> Counted[Result]:
    """By pairing: the outside systems' figures against the gold as it is now, and the people's."""
    access.require_lead()

    def count() -> Result:
        found = {}
        for pairing in access.project.pairings.all():
            rows = [r for r in score_stream(access, Scope(pairing)).rows if r.gold is not None]
            gold = np.array([row.gold for row in rows], float)
            systems = [
                {"name": each.name, **figures_of(runs, gold)}
                for each in outside
                if np.isfinite(runs := _outside(each, rows).runs).any()
            ]
            if systems:
                people = {"annotators": annotator_baseline(rows)} | ceiling_of(rows)
                found[pairing.name] = {"pairs": len(rows), "systems": systems} | people
        return found

    if not outside:
        return Counted({}, None)
    return _kept(access, f"standings of {[each.pk for each in outside]}", count)
