from celery import Celery

app = Celery("nalik", include=["jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Celery's current app is per thread; the web server's threads need this one too.
app.set_default()
