"""Fit what files hold to a project's scale and pairings."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from accounts.errors import InputError
from corpus.formats import Row, Table
from corpus.models import Pairing, Project
from corpus.projects import find_pairing, parse_pairing, set_scale
from corpus.scales import PRESETS, Scale, format_score
from corpus.text.levels import suggest_pairings


def _off_scale(rows: Sequence[Row], scale: Scale) -> list[tuple[Row, float]]:
    off = [(row, value) for row in rows for value in row.scores.values() if value not in scale]
    golds = ((row, row.given_gold) for row in rows)
    return off + [(row, gold) for row, gold in golds if gold is not None and not scale.covers(gold)]


def fit_scale(project: Project, tables: Sequence[Table]) -> None:
    rows = [row for table in tables for row in table.rows]
    is_open = project.scale_follows_files and not project.pairs.exists()
    if is_open:
        set_scale(project, min(PRESETS.values(), key=lambda d: len(_off_scale(rows, d.scale))))
    for row, value in _off_scale(rows, project.scale)[:1]:
        problem = _("%(score)s is not on the project's scale, %(scale)s.")
        advice = " For a scale of your own, pass --scale LOW HIGH STEP." if is_open else ""
        raise row.error(problem % {"score": format_score(value), "scale": project.scale} + advice)


def name_pairings(project: Project, tables: Sequence[Table], chosen: str) -> None:
    """Give each row the chosen pairing, or its own, or the one that its texts look like."""
    options = [(each.level1, each.level2) for each in project.pairings.all()]
    if project.pairings_follow_files:
        options += [levels for design in PRESETS.values() for levels in design.pairings]
    options = list(dict.fromkeys(options))
    for table in tables:
        for row in table.rows:
            row.pairing = chosen or row.pairing
        rows = [row for row in table.rows if row.text1 and not row.pairing]
        suggested = suggest_pairings([(row.text1, row.text2) for row in rows], options)
        for row, option in zip(rows, suggested, strict=True):
            row.pairing = "-".join(options[option])


def fit_pairings(project: Project, rows: Sequence[Row]) -> dict[str, Pairing]:
    pairings: dict[str, Pairing] = {}
    is_open = project.pairings_follow_files and not project.pairs.exists()
    preset = list(project.pairings.all())
    for row in rows:
        if row.pairing in pairings:
            continue
        try:
            if project.pairings_follow_files:
                level1, level2 = parse_pairing(row.pairing)
                pairing = project.pairings.get_or_create(level1=level1, level2=level2)[0]
            else:
                pairing = find_pairing(project, row.pairing)
        except InputError as error:
            raise row.error(str(error)) from None
        pairings[row.pairing] = pairing
    if is_open and pairings and not set(preset) & set(pairings.values()):
        project.pairings.filter(pk__in=[each.pk for each in preset]).delete()
    return pairings
