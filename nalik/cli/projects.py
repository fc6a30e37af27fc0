"""Commands that work on a project."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from corpus.formats import FORMATS, read_files, semeval
from corpus.scales import PRESETS, Design, Scale
from nalik.cli import options
from nalik.cli.output import print_agreement, print_json, print_notes, progress_bar, write_file
from nalik.home import site_address

if TYPE_CHECKING:
    from corpus.access import Access


def _existing(slug: str) -> "Access":
    from nalik.startup import open_database

    open_database()
    from corpus.projects import open_project

    return open_project(slug)


@contextmanager
def _new_or_existing(slug: str, design: Design | None = None) -> Iterator["Access"]:
    """In one transaction, so that refused input leaves no empty project behind."""
    from nalik.startup import open_database

    open_database()
    from django.db import transaction

    from corpus.projects import open_or_create_project

    with transaction.atomic():
        yield open_or_create_project(slug, design)


@click.command("import")
@options.files
@options.project
@click.option("--pairing", default="", help="Put every pair here, such as phrase-sentence.")
@click.option("--preset", type=click.Choice(PRESETS), help="The design of a new project.")
@click.option("--scale", type=float, nargs=3, metavar="LOW HIGH STEP", help="Or its own scale.")
@options.file_format
@options.encoding
@options.as_json
def import_files(
    paths: list[Path],
    slug: str,
    pairing: str,
    preset: str | None,
    scale: tuple[float, float, float] | None,
    format_name: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Import pairs and their scores, all or nothing."""
    tables = read_files(paths, format_name, encoding)
    design = PRESETS[preset] if preset else None
    if scale:
        design = Design(design.pairings if design else (), Scale(*scale))
    with _new_or_existing(slug, design) as access:
        from releases.importing import import_tables

        imported = import_tables(access, tables=tables, pairing=pairing)
    if as_json:
        print_json(asdict(imported))
        return
    click.echo(f"New pairs: {imported.new_pairs:,}")
    for name, count in imported.pairings.items():
        click.echo(f"  {name}: {count:,}")
    click.echo(f"New scores: {imported.new_scores:,}, on the scale {access.project.scale}")
    print_notes(imported.notes)


@click.group()
def user() -> None:
    """Manage the people in a project."""


@user.command("add")
@click.argument("name")
@options.project
@click.option("--role", type=click.Choice(["annotator", "lead"]), default="annotator")
@options.as_json
def add_user(name: str, slug: str, role: str, as_json: bool) -> None:
    """Add a person, and print an API token and a link that sets their password."""
    with _new_or_existing(slug) as access:
        from accounts.actions import find_or_create_user, issue_password_link
        from accounts.models import ApiToken
        from annotation.team import enrol

        person = find_or_create_user(name=name)
        enrol(access, name=name, role=role, user=person)
        token, link = ApiToken.issue(user=person), site_address() + issue_password_link(user=person)
    if as_json:
        print_json({"token": token, "invite_url": link})
    else:
        click.echo(f"One-time link: {link}\nAPI token: {token}")


@click.command()
@click.argument("url")
@options.project
@click.option("--allow-private", is_flag=True, help="Allow this machine and private networks.")
@click.option("--delay", default=1.0, show_default=True, help="Seconds between pages.")
@click.option("--max-reports", default=20_000, show_default=True, help="Stop at this many.")
@options.as_json
def crawl(
    url: str, slug: str, allow_private: bool, delay: float, max_reports: int, as_json: bool
) -> None:
    """Crawl a news site into the project's pool."""
    with _new_or_existing(slug) as access:
        from jobs.actions import run_here
        from scraping.crawls import create_crawl

        started = create_crawl(
            access, url=url, delay=delay, max_reports=max_reports, allow_private=allow_private
        )
    with progress_bar("Crawling") as watcher:
        run_here(started.job, watcher)
    started.refresh_from_db()
    counts = {"new_reports": started.new_reports, "pages": started.job.done}
    if as_json:
        print_json(counts | {"failed_pages": started.failed_pages})
    else:
        click.echo("New reports: {new_reports:,}, from {pages:,} pages".format(**counts))
    if started.failed_pages:
        print_notes([f"Pages not read: {started.failed_pages}. The last: {started.last_problem}"])


@click.command()
@options.project
@options.level
@options.as_json
def report(slug: str, level: str, as_json: bool) -> None:
    """Print the project's agreement, pairing by pairing."""
    access = _existing(slug)
    from agreement.report import project_report

    document = project_report(access, level)
    if as_json:
        print_json(document)
        return
    for name, section in document["pairings"].items():
        click.secho(f"\n{name}", bold=True)
        print_agreement(section)
    if not document["pairings"]:
        click.echo("The project has no pairs yet.")


@click.command()
@options.project
@click.option("--format", "format_name", type=click.Choice([*FORMATS, "reports"]), required=True)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True)
@click.option("--pairing", default="", help="Only this pairing, such as phrase-sentence.")
def export(slug: str, format_name: str, out: Path, pairing: str) -> None:
    """Write the project's pairs, or its crawled reports, to a file."""
    access = _existing(slug)
    from releases import exporting

    targets = {format_name: out}
    if format_name == "semeval" and str(out) != "-":
        targets["semeval-gold"] = semeval.gold_path(out)
    for name, path in targets.items():
        write_file(path, exporting.export(access, format_name=name, pairing=pairing).lines)
