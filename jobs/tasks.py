"""Celery's side of a job: its message, and the sweep that finds abandoned ones."""

from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db import connection
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext_noop

from jobs.models import Job
from jobs.running import run_job

MAX_INTERRUPTIONS = 3


@shared_task
def run(job_id: int) -> None:
    try:
        run_job(job_id)
    finally:
        connection.close()


def send(job: Job) -> None:
    run.apply_async([job.pk], queue=settings.JOB_QUEUES[job.kind])


@shared_task
def sweep() -> None:
    """Queue again the jobs whose worker died or whose message was lost, and start due ones."""
    try:
        _requeue_silent()
        for scheduler in settings.JOB_SCHEDULERS:
            import_string(scheduler)()
    finally:
        connection.close()


def _requeue_silent() -> None:
    now = timezone.now()
    silent = Job.objects.filter(heard_at__lt=now - timedelta(seconds=settings.JOB_SILENCE))
    abandoned = silent.filter(state=Job.State.RUNNING)
    abandoned.filter(interruptions__gte=MAX_INTERRUPTIONS - 1).update(
        state=Job.State.FAILED, error=gettext_noop("The job was interrupted too often.")
    )
    abandoned.update(state=Job.State.QUEUED, interruptions=F("interruptions") + 1)
    for job in silent.filter(state=Job.State.QUEUED).order_by("pk"):
        Job.objects.filter(pk=job.pk).update(heard_at=now)
        send(job)
