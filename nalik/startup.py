"""Load Django and bring the database up to date."""

import os

import django
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from nalik.home import setup_lock


def open_database() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "nalik.settings"
    django.setup()
    with setup_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
