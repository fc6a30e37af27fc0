"""Back the site up as a job when that is due, check the file, and delete the oldest ones."""

import hashlib
import logging
import secrets
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from corpus.models import Project
from jobs.actions import cancel, enqueue
from jobs.models import Job, under_way
from jobs.running import Run
from nalik.backup import MOST_KEPT
from nalik.backup.checking import check_backup
from nalik.backup.making import back_up
from nalik.backup.models import Backup, Schedule
from nalik.backup.standing import standing
from nalik.home import home
from nalik_base.errors import InputError, disk_problem
from nalik_base.scratch import scratch_in

logger = logging.getLogger(__name__)


def _locked_schedule() -> Schedule:
    return Schedule.objects.select_for_update().get_or_create(pk=1)[0]


@transaction.atomic
def set_schedule(*, every: str | None = None, keep: int | None = None) -> None:
    """Change what is given. Nothing is deleted until the next backup has been checked."""
    if keep is not None and not 1 <= keep <= MOST_KEPT:
        raise InputError(_("Keep from 1 to %(most)d backups.") % {"most": MOST_KEPT})
    schedule = _locked_schedule()
    if every and every != schedule.every:
        schedule.every, schedule.since = Schedule.Every(every), timezone.now()
    schedule.keep = keep or schedule.keep
    schedule.save()


def start_due_backup() -> None:
    # An empty site may be waiting for a restore.
    if _is_due() and (User.objects.exists() or Project.objects.exists()):
        with transaction.atomic():
            _locked_schedule()
            if _is_due():
                enqueue(_new_backup().job)


def _is_due() -> bool:
    now = standing()
    return bool(now.next_at and now.next_at <= timezone.now() and not now.under_way)


@transaction.atomic
def start_backup() -> None:
    """Queue a backup, unless one is under way or a double click has just made one."""
    _locked_schedule()
    if not Backup.objects.filter(under_way()).exists():
        enqueue(_new_backup().job)


@transaction.atomic
def backup_for_command() -> Backup:
    """A backup for the caller to run. It replaces one that no worker is attending to."""
    _locked_schedule()
    if other := standing().under_way:
        silence = timezone.now() - other.job.heard_at
        if other.job.state == Job.State.RUNNING and silence.total_seconds() < settings.JOB_SILENCE:
            raise InputError("A backup is being made. Try again when it is done.")
        cancel(other.job)
    return _new_backup()


def _new_backup() -> Backup:
    # Sites may share a folder, and must never choose the same name.
    name = f"scheduled-{timezone.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}.zip"
    return Backup.objects.create(job=Job.objects.create(kind="backup"), name=name)


def run_backup(run: Run) -> None:
    backup = run.job.backup
    try:
        if not backup.checked_at:
            _make(backup, run)
        _delete_surplus()
    except (OSError, InputError) as error:
        logger.error("The backup failed: %s", error)
        raise InputError(disk_problem(error) or str(error)) from None


def _make(backup: Backup, run: Run) -> None:
    """The file gets its name only once it has passed the check."""
    with scratch_in(_folder()) as scratch:
        backup.made_at = timezone.now()
        back_up(path := scratch / backup.name)
        run.progress(1, 2)
        backup.missing_files = len(check_backup(path, scratch).missing_files)
        backup.size, backup.sha256 = path.stat().st_size, _digest(path)
        run.progress(2, 2)
        path.replace(backup.path)
    backup.checked_at = timezone.now()
    backup.save()


def _folder() -> Path:
    folder = settings.BACKUP_FOLDER
    if folder.is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise InputError(f"{folder} is among the stored files, so each backup would hold the last.")
    # Any other that is missing may be a disk that is not mounted.
    if folder.is_relative_to(home()):
        folder.mkdir(parents=True, exist_ok=True)
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    return folder


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _delete_surplus() -> None:
    """Keep the newest that are still there, and the newest that lacks no file. Forget the rest."""
    now = standing()
    present = [each for each in now.kept if each.is_present]
    whole = [each for each in present if not each.missing_files]
    staying = {*present[: now.schedule.keep], *whole[:1]}
    for backup in now.tries:
        if backup in staying or backup.job.is_active:
            continue
        # A file that has changed is no longer the one that was made here.
        if backup in present and _digest(backup.path) == backup.sha256:
            backup.path.unlink()
        backup.job.delete()
