"""The site's own backups, and the check of any backup."""

import json
import random
import shutil
import sqlite3
import zipfile
from contextlib import closing
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import F
from django.utils import timezone

from jobs.models import Job
from jobs.running import run_job
from nalik.backup import DATABASE
from nalik.backup.checking import check_backup
from nalik.backup.models import Backup, Schedule
from nalik.backup.scheduling import set_schedule, start_due_backup
from nalik.backup.standing import standing
from nalik.cli import main
from nalik_base.errors import InputError
from tests.compatibility.released import FIXTURES

pytestmark = pytest.mark.django_db(transaction=True)
once = pytest.mark.skipif(connection.vendor != "sqlite", reason="the same on either database")


@pytest.fixture
def folder(settings, tmp_path, monkeypatch):
    """Where backups go. A queued one waits for `sweep`."""
    monkeypatch.setattr("nalik.backup.scheduling.enqueue", lambda job: None)
    settings.MEDIA_ROOT, settings.BACKUP_FOLDER = tmp_path / "files", tmp_path / "backups"
    settings.BACKUP_FOLDER.mkdir()
    return settings.BACKUP_FOLDER


@pytest.fixture
def one_snapshot(monkeypatch, tmp_path):
    """Copy the database only once, since PostgreSQL's takes seconds."""
    from nalik.backup.making import _snapshot

    def snapshot(path):
        if not (first := tmp_path / "snapshot").exists():
            _snapshot(first)
        shutil.copy(first, path)

    monkeypatch.setattr("nalik.backup.making._snapshot", snapshot)


def later(**time):
    Backup.objects.update(made_at=F("made_at") - timedelta(**time))
    Schedule.objects.update(since=F("since") - timedelta(**time))


def sweep():
    """Run the backup that is due, if one is, and return it."""
    start_due_backup()
    start_due_backup()
    due = list(Backup.objects.filter(job__state="queued"))
    assert len(due) <= 1
    for each in due:
        run_job(each.job_id)
        return Backup.objects.get(pk=each.pk)
    return None


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_a_schedule_keeps_its_newest_and_touches_nothing_else(
    lead, pairs, folder, one_snapshot, monkeypatch
):
    name = default_storage.save("uploads/a", ContentFile(b"texts"))
    lead.project.sources.create(uploads={name: "a.txt"})
    assert sweep() is None
    set_schedule(every="day", keep=2)
    first = sweep()
    assert first.checked_at and standing().problem == ""
    later(hours=23)
    assert sweep() is None
    (foreign := folder / "scheduled-20200101-000000-00000000.zip").write_bytes(b"another site's")
    first.path.write_bytes(first.path.read_bytes()[::-1])
    others = {foreign, first.path}
    made = []
    for _day in range(3):
        later(days=1)
        made.append(sweep().path)
    assert set(folder.iterdir()) == {*made[1:], *others}

    set_schedule(keep=1)
    later(days=1)
    with monkeypatch.context() as patch:
        patch.setattr("nalik.backup.making._snapshot", lambda path: path.write_bytes(b"x" * 9000))
        assert sweep().checked_at is None
    assert "failed" in standing().problem and sweep() is None
    assert set(folder.iterdir()) == {*made[1:], *others}

    default_storage.delete(name)
    later(hours=1)
    lacking = sweep()
    assert "lacks files" in standing().problem
    assert set(folder.iterdir()) == {lacking.path, made[2], *others}
    assert Job.objects.count() == 2
    checked = command("check-backup", lacking.path)
    assert checked.exit_code == 1 and "Pairs: 6." in checked.stdout and name in checked.stderr


@once
def test_the_owner_sees_how_backups_stand(lead, first, folder, client_of):
    owner, annotator = client_of(lead), client_of(first)
    assert "backup" not in owner.get("/").text.lower()
    assert "/backups/" in owner.get("/account/").text
    assert owner.post("/backups/", {"every": "day", "keep": 0}).context["form"].errors
    owner.post("/backups/", {"every": "day", "keep": 3})
    owner.post("/backups/", {"now": ""})
    assert (Backup.objects.count(), Schedule.current().keep) == (1, 3)
    later(hours=2)
    assert "overdue since" in owner.get("/").text
    folder.rmdir()
    sweep()
    assert f"failed. There is no folder {folder}." in owner.get("/").text
    assert command("backups").exit_code == 1

    folder.mkdir()
    (made,) = json.loads(command("backups", "--now", "--json").stdout)["backups"]
    checked = made["checked"][:16].replace("T", " ")
    for page in (owner.get("/").text, owner.get("/backups/").text):
        assert f"checked at {checked} UTC" in page and "UTC failed" not in page
    assert command("backups").exit_code == 0
    assert all("backup" not in annotator.get(each).text.lower() for each in ("/", "/account/"))
    assert annotator.post("/backups/", {"every": "never", "keep": 1}).status_code == 404

    assert made["present"] and "deleted or changed" not in owner.get("/backups/").text
    next(folder.iterdir()).unlink()
    assert "Moved, deleted or changed" in owner.get("/backups/").text
    assert "since moved or changed" in command("backups").stdout


def test_a_backup_dated_in_the_future_does_not_hold_up_the_next(lead, folder):
    set_schedule(every="day")
    job, now = Job.objects.create(kind="backup", state="done"), timezone.now()
    Backup.objects.create(job=job, made_at=now + timedelta(days=900), checked_at=now)
    assert standing().next_at <= timezone.now()


@once
def test_the_check_finds_damage(lead, pairs, folder, tmp_path):
    command("backup", whole := tmp_path / "whole.zip")
    with zipfile.ZipFile(whole, "a") as archive:
        archive.writestr("files/uploads/a", "a stored file")
        database = archive.extract(DATABASE, tmp_path)
    with closing(sqlite3.connect(database)) as copy, copy:
        ((page,),) = copy.execute("SELECT rootpage FROM sqlite_master WHERE name = 'corpus_pair'")
        copy.execute("DELETE FROM corpus_pairing")
    dangling = (tmp_path / DATABASE).read_bytes()
    torn = dangling[: (page - 1) * 4096] + random.randbytes(4096) + dangling[page * 4096 :]

    def refusal(content, name="bad.zip"):
        (path := tmp_path / name).write_bytes(content)
        with pytest.raises(InputError, match="damaged") as refused:
            check_backup(path, tmp_path)
        return str(refused.value)

    def packed(content):
        with zipfile.ZipFile(path := tmp_path / "packed.zip", "w") as archive:
            archive.writestr("backup.json", '{"format": 1, "made": "", "nalik": ""}')
            archive.writestr(DATABASE, content)
        return path.read_bytes()

    content = whole.read_bytes()
    assert check_backup(whole, tmp_path).files == 1
    for each in (content[:-30], content[900:], content.replace(b"a stored", b"A stored")):
        refusal(each)
    assert "invalid foreign key" in refusal(packed(dangling))
    for each in (torn, b"", b"text" * 100):
        refusal(packed(each))


@once
def test_a_backup_of_the_first_release_is_whole(folder):
    found = json.loads(command("check-backup", FIXTURES / "backup.zip", "--json").stdout)
    assert found["missing_files"] == [] and min(found["files"], found["scores"]) > 0
