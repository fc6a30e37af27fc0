from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from agreement.report import project_report
from agreement.stats import tables
from agreement.stats.alpha import LEVELS
from corpus.access import Access, lead_view


@lead_view
def agreement(request: HttpRequest, access: Access) -> HttpResponse:
    level = request.GET["level"] if request.GET.get("level") in LEVELS else "ordinal"
    sections = [
        {
            "name": name,
            "report": report,
            "alpha": report["alpha"][level],
            "matrix": tables.matrix(report),
            "versus_average": tables.averages(report["versus_others"]),
            "self_average": tables.averages(report["self_agreement"]),
            "repeat_average": tables.averages(report["repeat_agreement"]),
        }
        for name, report in project_report(access, level)["pairings"].items()
    ]
    context = {
        "sections": sections,
        "level": level,
        "levels": LEVELS,
        "reliable": tables.RELIABLE,
        "tentative": tables.TENTATIVE,
    }
    return render(request, "agreement/report.html", context)
