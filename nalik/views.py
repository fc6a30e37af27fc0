from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.authentication import signed_in
from corpus.access import Access, may_create_projects, member_view, visible_projects
from corpus.models import Project
from nalik.demo import open_demo
from nalik.stages import stages


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        Project.objects.exists()
    except DatabaseError:
        return HttpResponse("The database does not answer.", "text/plain", status=503)
    return HttpResponse("ok", "text/plain")


def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    projects = list(visible_projects(user).prefetch_related("pairings"))
    context = {
        "projects": projects,
        "may_create": may_create_projects(user),
        "has_demo": any(project.is_demo for project in projects),
    }
    return render(request, "home.html", context)


@require_POST
def demo(request: HttpRequest) -> HttpResponse:
    return redirect("overview", open_demo(user=signed_in(request)).slug)


@member_view
def overview(request: HttpRequest, access: Access) -> HttpResponse:
    found = stages(access)
    upcoming = next((stage for stage in found if stage.is_due), None)
    return render(request, "overview.html", {"stages": found, "upcoming": upcoming})
