from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.forms import errors_shown_on, posted
from annotation.building import build_pair
from annotation.keys import score_keys
from corpus.access import Access, member_view
from corpus.models import Project
from corpus.search import search


class BenchForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.fields["pairing"] = forms.ModelChoiceField(project.pairings.all(), required=False)
        for name in ("first", "second"):
            self.fields[name] = forms.ModelChoiceField(project.texts.all(), required=False)


class PairForm(forms.Form):
    initial_score = forms.FloatField()


@member_view
def build(request: HttpRequest, access: Access) -> HttpResponse:
    if access.is_lead and not access.annotates:
        return render(request, "annotation/not_annotating.html", {"page": "build"})
    access.require_annotator()
    project = access.project
    bench = BenchForm(project, posted(request) or request.GET)
    bench.is_valid()
    chosen = bench.cleaned_data
    pairing = chosen.get("pairing") or project.pairings.first()
    first, second = chosen.get("first"), chosen.get("second")
    form = PairForm(posted(request))
    if form.is_valid() and pairing and first and second:
        with errors_shown_on(form):
            build_pair(access, pairing=pairing, first=first, second=second, **form.cleaned_data)
            messages.success(request, _("The pair is saved."))
            return redirect(reverse("build", args=[project.slug], query={"pairing": pairing.pk}))
    free = project.texts.filter(pair=None).select_related("report").order_by("-pk")
    context = {
        "form": form,
        "q": chosen.get("q", ""),
        "pairing": pairing,
        "first": first,
        "second": second,
        "keys": score_keys(project),
        "page": Paginator(search(free, chosen.get("q", "")), 20).get_page(request.GET.get("page")),
    }
    return render(request, "annotation/build.html", context)
