"""Long work, kept as database rows and run by Celery."""
