import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nalik.settings")
application = get_wsgi_application()

from jobs.worker import start_embedded_sweeper, start_embedded_worker  # noqa: E402

# Now, and not at the first new job, so that interrupted jobs are picked up.
start_embedded_worker()
start_embedded_sweeper()
