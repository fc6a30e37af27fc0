"""The agreement report of a project, pairing by pairing."""

from typing import Any

from agreement.stats.description import describe
from agreement.stats.summary import self_agreement, summarise
from annotation.results import rescored_by_builders, score_table
from corpus.access import Access


def project_report(access: Access, level: str = "ordinal") -> dict[str, Any]:
    """Pairings that have no pairs yet are left out."""
    access.require_lead()
    pairings = {}
    for pairing in access.project.pairings.all():
        table = score_table(access, pairing)
        if table.rows:
            report = summarise(table, level)
            report["self_agreement"], notes = self_agreement(
                rescored_by_builders(access, pairing), level
            )
            report["notes"] += notes
            report["statistics"] = describe(table.rows)
            pairings[pairing.name] = report
    return {"pairings": pairings}
