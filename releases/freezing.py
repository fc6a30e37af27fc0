"""Freeze a release, and unpack one."""

import hashlib
import io
import shutil
import tempfile
import zipfile
from pathlib import Path

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.errors import InputError
from corpus.access import Access
from releases.contents import CHECKSUMS, release_files
from releases.models import Release
from releases.splits import parse_splits

_TRIES = 3


def freeze(
    access: Access, *, splits: str = "", licence: str | None = None, citation: str | None = None
) -> Release:
    """If nothing has changed since an earlier release, that one is returned."""
    access.require_lead()
    project, shares = access.project, parse_splits(splits)
    if not project.pairs.in_corpus().exists():
        raise InputError(_("The project has no pairs to release."))
    project.licence = project.licence if licence is None else licence[:200]
    project.citation = project.citation if citation is None else citation
    files = _consistent_files(access, shares)
    digest = hashlib.sha256(files[CHECKSUMS]).hexdigest()
    archive = _zipped(files)
    with transaction.atomic():
        project.lock()
        project.save(update_fields=["licence", "citation"])
        if release := project.releases.filter(digest=digest).first():
            return release
        release = Release(
            project=project,
            number=project.releases.count() + 1,
            digest=digest,
            pairs=project.pairs.in_corpus().count(),
        )
        release.archive.save(f"{project.slug}-{release.number}.zip", ContentFile(archive))
        access.record("release.frozen", number=release.number)
    return release


def _consistent_files(access: Access, shares: dict[str, int]) -> dict[str, bytes]:
    """Without a lock, so that scoring goes on: made again if the history grew meanwhile."""
    for _attempt in range(_TRIES):
        before = access.project.events.count()
        files = release_files(access, shares)
        if access.project.events.count() == before:
            return files
    raise InputError(_("The project keeps changing. Close its open rounds, and try again."))


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            # A bare ZipInfo has a fixed date.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return output.getvalue()


def check_destination(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty, and a release is never written over.")


def unpack(release: Release, folder: Path) -> None:
    """Whole or not at all."""
    check_destination(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as partial, release.archive.open("rb") as file:
        zipfile.ZipFile(file).extractall(partial)
        for path in sorted(Path(partial).iterdir()):
            shutil.move(path, folder)
