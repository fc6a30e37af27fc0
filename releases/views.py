from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from accounts.errors import InputError
from accounts.forms import errors_shown_on, posted
from corpus.access import Access, lead_view
from corpus.formats import FORMATS, Table, read_files
from corpus.models import Project
from corpus.templatetags.figures import pairing_name
from releases.importing import import_tables

_DOWNLOADS = {
    "clss": ("CLSS", _("The mean, each annotator's score and the two texts.")),
    "jsonl": ("JSON Lines", _("Every pair with its id, pairing, gold and named scores.")),
    "wide": (_("Wide CSV"), _("A row per pair and a column per annotator.")),
    "long": (_("Long CSV"), _("A row per score.")),
    "pairs": (_("Pairs"), _("The two texts only.")),
    "stsanno": ("STSAnno", _("The gold score and the two texts.")),
    "semeval": ("SemEval", _("The longer text, the shorter text and the id.")),
    "semeval-gold": (_("SemEval gold"), _("The gold file that goes beside it.")),
}


class ImportForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"),
        required=False,
        choices=[("", _("Tell from the file")), *((name, name) for name in FORMATS)],
    )
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        required=False,
        choices=[
            ("", _("Tell from the file")),
            *((name, name) for name in ("UTF-8", "UTF-16", "Windows-1250", "Windows-1251")),
            ("Windows-1252", "Windows-1252"),
        ],
    )

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        names = [(pairing.name, pairing_name(pairing)) for pairing in project.pairings.all()]
        self.fields["pairing"] = forms.ChoiceField(
            label=_("Pairing"), required=False, choices=[("", _("Tell from the texts")), *names]
        )


def _read_uploads(uploads: list[UploadedFile], format_name: str, encoding: str) -> list[Table]:
    # Django has already cut each name down to a plain file name.
    names = [upload.name or "" for upload in uploads]
    if not names or len(set(names)) < len(names) or any(len(n.encode()) > 240 for n in names):
        raise InputError(_("Choose one or more files, with short names that differ."))
    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in names]
        for path, upload in zip(paths, uploads, strict=True):
            with path.open("wb") as file:
                file.writelines(upload.chunks())
        return read_files(paths, format_name or None, encoding or None)


@lead_view
def files(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    form = ImportForm(project, posted(request))
    imported = None
    if form.is_valid():
        with errors_shown_on(form):
            chosen = form.cleaned_data
            uploads = request.FILES.getlist("files")
            tables = _read_uploads(uploads, chosen["format"], chosen["encoding"])
            imported = import_tables(access, tables=tables, pairing=chosen["pairing"])
    context = {
        "form": form,
        "imported": imported,
        "downloads": _DOWNLOADS,
        "pairings": [
            pairing for pairing in project.pairings.all() if pairing.pairs.in_corpus().exists()
        ],
    }
    return render(request, "releases/files.html", context)
