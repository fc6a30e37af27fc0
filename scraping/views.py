from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.forms import errors_shown_on, posted
from corpus.access import Access, lead_view
from jobs.actions import control, enqueue
from scraping.crawls import MAX_DELAY, MAX_REPORTS, create_crawl


class CrawlForm(forms.Form):
    url = forms.URLField(
        label=_("Address of a news site or section"),
        max_length=2000,
        assume_scheme="https",
        widget=forms.TextInput({"inputmode": "url", "placeholder": "https://"}),
    )
    max_reports = forms.IntegerField(
        label=_("Most reports"), initial=500, min_value=1, max_value=MAX_REPORTS
    )
    delay = forms.FloatField(
        label=_("Seconds between pages"), initial=1, min_value=0, max_value=MAX_DELAY
    )


@lead_view
def collect(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    form = CrawlForm(posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            allowed = settings.ALLOW_PRIVATE_CRAWLS
            enqueue(create_crawl(access, allow_private=allowed, **form.cleaned_data).job)
            return redirect("collect", project.slug)
    crawls = list(project.crawls.select_related("job")[:20])
    context = {
        "form": form,
        "crawls": crawls,
        "is_live": any(crawl.job.is_active for crawl in crawls),
        "report_count": project.reports.count(),
        "reports": project.reports.order_by("-pk")[:12],
    }
    return render(request, "scraping/collect.html", context)


@require_POST
@lead_view
def control_crawl(request: HttpRequest, access: Access, crawl_id: int) -> HttpResponse:
    crawl = get_object_or_404(access.project.crawls, pk=crawl_id)
    control(crawl.job, request.POST.get("command", ""))
    return redirect("collect", access.project.slug)
