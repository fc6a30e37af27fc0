"""The agreement report of a project, pairing by pairing."""

from typing import Any

from django.utils.translation import gettext as _

from agreement.stats.description import describe
from agreement.stats.summary import self_agreement, summarise
from annotation.results import first_and_repeated, initial_and_later, score_table
from corpus.access import Access


def project_report(access: Access, level: str = "ordinal") -> dict[str, Any]:
    """Pairings that have no pairs yet are left out."""
    access.require_lead()
    pairings = {}
    for pairing in access.project.pairings.all():
        table = score_table(access, pairing)
        if table.rows:
            report = summarise(table, level)
            for name, scores in (
                ("self_agreement", initial_and_later(access, pairing)),
                ("repeat_agreement", first_and_repeated(access, pairing)),
            ):
                report[name], notes = self_agreement(scores, level)
                report["notes"] += notes
            if not report["self_agreement"]:
                report["notes"].append(
                    _("There is no self-agreement: nobody has scored a pair that they built.")
                )
            report["statistics"] = describe(table.rows)
            pairings[pairing.name] = report
    return {"pairings": pairings}
