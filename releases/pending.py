"""Uploaded files that wait, in storage, for the lead to confirm their preview."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from uuid import uuid4

from django.core.files.storage import default_storage
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.errors import InputError
from jobs.storing import stored

_KEY = "pending_upload"


def discard(request: HttpRequest) -> None:
    for name in request.session.pop(_KEY, {}).get("files", {}).values():
        default_storage.delete(name)


def keep(request: HttpRequest) -> str:
    """Store the request's files in place of the last ones, and return a token for them."""
    uploads = request.FILES.getlist("files")
    # Django has already cut each name down to a plain file name.
    names = [upload.name or "" for upload in uploads]
    if not names or len(set(names)) < len(names) or any(len(n.encode()) > 240 for n in names):
        raise InputError(_("Choose one or more files, with short names that differ."))
    discard(request)
    with ExitStack() as kept:
        files = {
            name: kept.enter_context(stored(f"pending/{uuid4().hex}", upload))
            for name, upload in zip(names, uploads, strict=True)
        }
    request.session[_KEY] = {"token": (token := uuid4().hex), "files": files}
    return token


@contextmanager
def kept_files(request: HttpRequest, token: str) -> Iterator[list[Path]]:
    """Side by side under their own names, which say whose they are and which is a gold file."""
    pending = request.session.get(_KEY, {})
    if pending.get("token") != token:
        raise InputError(_("That upload is done or has been replaced. Choose the files again."))
    with TemporaryDirectory() as folder:
        for name, kept in pending["files"].items():
            with default_storage.open(kept) as source, Path(folder, name).open("wb") as copy:
                copyfileobj(source, copy)
        yield [Path(folder, name) for name in pending["files"]]
