"""What several of the annotation pages need."""

from functools import wraps
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation.practice import must_practise
from corpus.access import Access, View, member_view


def work_view(view: View) -> View:
    """A page of real work, which sends an annotator to the practice round where that is due."""

    @wraps(view)
    def wrapper(request: HttpRequest, access: Access, **kwargs: Any) -> HttpResponseBase:
        if must_practise(access):
            return redirect("practice", access.project.slug)
        return view(request, access, **kwargs)

    return member_view(wrapper)


class DecisionForm(forms.Form):
    """A lead's score or lack of one, with a comment."""

    value = forms.FloatField(label=_("Score"), required=False)
    comment = forms.CharField(label=_("Comment"), required=False, max_length=2000)
