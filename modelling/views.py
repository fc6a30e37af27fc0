from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.forms import errors_shown_on, posted
from corpus.access import Access, lead_view
from corpus.forms import PairingField
from corpus.models import Project
from jobs.actions import control, enqueue
from modelling.experiments import create_experiment
from modelling.similarity import MODELS


class ExperimentForm(forms.Form):
    model = forms.ChoiceField(label=_("Model"), choices=[(name, name) for name in MODELS])
    folds = forms.IntegerField(label=_("Folds"), initial=10, min_value=2, max_value=100)
    seeds = forms.IntegerField(label=_("Seeds"), initial=1, min_value=1, max_value=20)

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.fields["pairing"] = PairingField(
            project.pairings.all(), label=_("Pairing"), empty_label=None
        )
        self.order_fields(["model", "pairing"])


@lead_view
def models(request: HttpRequest, access: Access) -> HttpResponse:
    form = ExperimentForm(access.project, posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            enqueue(create_experiment(access, **form.cleaned_data).job)
            return redirect("models", access.project.slug)
    experiments = list(access.project.experiments.select_related("job", "pairing")[:50])
    is_live = any(experiment.job.is_active for experiment in experiments)
    context = {"form": form, "experiments": experiments, "is_live": is_live}
    return render(request, "modelling/models.html", context)


@require_POST
@lead_view
def control_experiment(request: HttpRequest, access: Access, experiment_id: int) -> HttpResponse:
    experiment = get_object_or_404(access.project.experiments, pk=experiment_id)
    control(experiment.job, request.POST.get("command", ""))
    return redirect("models", access.project.slug)
