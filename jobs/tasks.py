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

SILENCE = timedelta(seconds=45)
SWEEP_SECONDS = 15
MAX_INTERRUPTIONS = 3


@shared_task
def run(job_id: int) -> None:
    try:
        run_job(job_id)
    finally:
        connection.close()


@shared_task
def sweep() -> None:
    """Queue again the jobs whose worker died or whose message was lost, and start due ones."""
    now = timezone.now()
    silent = Job.objects.filter(heard_at__lt=now - SILENCE)
    abandoned = silent.filter(state=Job.State.RUNNING)
    abandoned.filter(interruptions__gte=MAX_INTERRUPTIONS - 1).update(
        state=Job.State.FAILED, error=gettext_noop("The job was interrupted too often.")
    )
    abandoned.update(state=Job.State.QUEUED, interruptions=F("interruptions") + 1)
    for job_id in list(silent.filter(state=Job.State.QUEUED).values_list("pk", flat=True)):
        Job.objects.filter(pk=job_id).update(heard_at=now)
        run.delay(job_id)
    for scheduler in settings.JOB_SCHEDULERS:
        import_string(scheduler)()
