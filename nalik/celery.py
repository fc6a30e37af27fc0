import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nalik.settings")
app = Celery("nalik", include=["jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Celery's current app is per thread; the web server's threads need this one too.
app.set_default()
