from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.forms import errors_shown_on, posted
from annotation.team import enrol, set_annotating, take_part, team_progress
from corpus.access import Access, lead_view
from corpus.members import issue_invitation, reset_password
from corpus.models import Member


class InviteForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=150)
    role = forms.ChoiceField(label=_("Role"), choices=Member.Role)


@lead_view
def team(request: HttpRequest, access: Access) -> HttpResponse:
    form = InviteForm(posted(request))
    invited = link = None
    if form.is_valid():
        with errors_shown_on(form), transaction.atomic():
            invited = enrol(access, **form.cleaned_data)
            link = request.build_absolute_uri(issue_invitation(access, member=invited))
            form = InviteForm()
    context = {"form": form, "counted": team_progress(access), "invited": invited, "link": link}
    return render(request, "annotation/team.html", context)


@require_POST
@lead_view
def annotate_too(request: HttpRequest, access: Access) -> HttpResponse:
    take_part(access)
    return redirect("score", access.project.slug)


@require_POST
@lead_view
def change_member(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    if request.POST.get("command") == "reset":
        link = request.build_absolute_uri(reset_password(access, member=member))
        context = {"form": InviteForm(), "counted": team_progress(access)}
        return render(request, "annotation/team.html", context | {"invited": member, "link": link})
    set_annotating(access, member=member, annotates=request.POST.get("command") == "annotate")
    return redirect("team", access.project.slug)
