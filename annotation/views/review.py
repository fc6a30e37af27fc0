from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.forms import cleaned, errors_as_messages
from annotation import history
from annotation.review import QUEUES, WITH_ANSWERS, adjudicate, review_queue, set_excluded
from annotation.views.common import DecisionForm
from corpus.access import Access, lead_view
from corpus.models import Pair, Project
from corpus.paging import page_of


class KeyForm(forms.Form):
    key = forms.CharField(label=_("Pair"), required=False, strip=False)


class HistoryForm(forms.Form):
    def __init__(self, project: Project, request: HttpRequest) -> None:
        super().__init__(request.GET)
        self.fields["member"] = forms.ModelChoiceField(
            project.members.exclude(user=None),
            label=_("Done by"),
            required=False,
            empty_label=_("Anyone"),
        )
        self.fields["action"] = forms.ChoiceField(
            label=_("What"), required=False, choices=[("", _("Anything")), *history.ACTIONS.items()]
        )


@lead_view
def queue(request: HttpRequest, access: Access) -> HttpResponse:
    if key := cleaned(KeyForm(request.GET))["key"]:
        return redirect(
            "pair", access.project.slug, get_object_or_404(access.project.pairs, key=key).pk
        )
    name = request.GET.get("queue", "")
    if name not in QUEUES:
        name = "flagged" if review_queue(access, "flagged").exists() else "disputed"
    pairs = (
        review_queue(access, name).select_related("pairing", "round").prefetch_related(WITH_ANSWERS)
    )
    context = {"queue": name, "queues": QUEUES, "page": page_of(request, pairs, 15)}
    return render(request, "annotation/review/queue.html", context)


@lead_view
def pair_page(request: HttpRequest, access: Access, pair_id: int) -> HttpResponse:
    pair = get_object_or_404(access.project.pairs.prefetch_related(WITH_ANSWERS), pk=pair_id)
    if request.method == "POST":
        _decide(request, access, pair)
        if "queue" in request.GET:
            page = "doubtful" if request.GET["queue"] == "doubtful" else "review"
            return redirect(reverse(page, args=[access.project.slug], query=request.GET))
        return redirect("pair", access.project.slug, pair.pk)
    events = history.events(access).filter(pair=pair)
    context = {"pair": pair, "page": page_of(request, events), "actions": history.ACTIONS}
    return render(request, "annotation/review/pair.html", context)


def _decide(request: HttpRequest, access: Access, pair: Pair) -> None:
    with errors_as_messages(request):
        given = cleaned(DecisionForm(request.POST))
        if (command := request.POST.get("command")) in ("exclude", "include"):
            set_excluded(
                access, pair=pair, is_excluded=command == "exclude", comment=given["comment"]
            )
        else:
            adjudicate(access, pair=pair, **given)
        messages.success(request, _("Saved."))


@lead_view
def history_page(request: HttpRequest, access: Access) -> HttpResponse:
    form = HistoryForm(access.project, request)
    chosen = cleaned(form)
    events = history.events(access)
    if chosen["member"]:
        events = events.filter(user=chosen["member"].user)
    if chosen["action"]:
        events = events.filter(action=chosen["action"])
    context = {"form": form, "page": page_of(request, events, 50), "actions": history.ACTIONS}
    return render(request, "annotation/review/history.html", context)


@require_POST
@lead_view
def restore(request: HttpRequest, access: Access, event_id: int) -> HttpResponse:
    event = get_object_or_404(history.events(access).exclude(pair=None), pk=event_id)
    with errors_as_messages(request):
        history.restore_score(access, event=event, field=request.POST.get("field", ""))
        messages.success(request, _("The score is restored."))
    return redirect("pair", access.project.slug, event.pair_id)
