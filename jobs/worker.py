"""The Celery worker that lives inside the web process when there is no broker."""

import logging
import threading
import time

from celery import current_app
from django.conf import settings
from django.db import DatabaseError, connection

from jobs.tasks import SWEEP_SECONDS, sweep

logger = logging.getLogger(__name__)

_started = threading.Lock()


def _is_embedded() -> bool:
    return settings.CELERY_BROKER_URL.startswith("memory:")


def start_embedded_worker() -> None:
    """Start it once, and only where no separate worker could hear the messages."""
    if not _is_embedded() or not _started.acquire(blocking=False):
        return
    worker = current_app.WorkController(
        pool_cls="threads",
        concurrency=3,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()


def start_embedded_sweeper() -> None:
    if _is_embedded():
        threading.Thread(target=_sweep_forever, name="sweeper", daemon=True).start()


def _sweep_forever() -> None:
    while True:
        time.sleep(SWEEP_SECONDS)
        try:
            sweep()
        except DatabaseError as error:
            logger.warning("Could not look for abandoned jobs: %s", error)
        finally:
            connection.close()
