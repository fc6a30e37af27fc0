"""Commands that make, schedule, check and restore backups."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nalik.backup import MOST_KEPT
from nalik.cli import options
from nalik.cli.output import echo, print_json
from nalik.home import home
from nalik_base.errors import InputError

if TYPE_CHECKING:
    from nalik.backup.standing import Standing


@click.command()
@click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
def backup(path: Path) -> None:
    """Write everything to one file. People can go on scoring."""
    from nalik.startup import open_database

    open_database()
    from nalik.backup.making import back_up

    back_up(path)
    echo(f"Everything is backed up in {path}.")


@click.command()
@click.argument("path", metavar="FILE", type=options.FILE)
def restore(path: Path) -> None:
    """Bring a backup into an empty home or database, SQLite or PostgreSQL."""
    from nalik.startup import open_database

    open_database()
    from nalik.backup import restoring

    restoring.restore(path)
    echo(f"Everything in {path} is restored.")


@click.command("check-backup")
@click.argument("path", metavar="FILE", type=options.FILE)
@options.as_json
def check_backup(path: Path, as_json: bool) -> None:
    """Read a backup through and say what it holds. Fails unless it is whole."""
    from nalik.startup import load_django

    load_django()
    from nalik.backup import checking

    found = checking.check_backup(path, home())
    if as_json:
        print_json(asdict(found))
    else:
        echo(f"Made at {found.made[:16].replace('T', ' ')} UTC by Nalik {found.nalik}.")
        echo(
            f"Projects: {found.projects:,}. Pairs: {found.pairs:,}. Scores: {found.scores:,}. "
            f"Stored files: {found.files:,}."
        )
    if missing := found.missing_files:
        raise InputError(
            f"{path} restores, but lacks stored files ({len(missing):,}), such as {missing[0]}."
        )
    if not as_json:
        echo(f"{path} is whole.")


@click.command()
@click.option("--every", type=click.Choice(["hour", "day", "week", "never"]), help="How often.")
@click.option("--keep", type=click.IntRange(1, MOST_KEPT), help="How many to keep. At first, 7.")
@click.option("--now", is_flag=True, help="Make and check one of them now.")
@options.as_json
def backups(every: str | None, keep: int | None, now: bool, as_json: bool) -> None:
    """Schedule backups, and show how they stand.

    Unless it changes the schedule, it fails when the last one failed or is overdue.
    """
    from nalik.startup import open_database

    open_database()
    from jobs.actions import run_here
    from nalik.backup.scheduling import backup_for_command, set_schedule
    from nalik.backup.standing import standing

    if every or keep:
        set_schedule(every=every, keep=keep)
    if now:
        run_here(backup_for_command().job, lambda done, total: None)
    found = standing()
    if as_json:
        print_json(_as_document(found))
    else:
        _print_standing(found)
    if found.problem and (now or not (every or keep)):
        raise InputError(found.problem)


def _as_document(found: "Standing") -> dict[str, Any]:
    return {
        "every": found.schedule.every,
        "keep": found.schedule.keep,
        "next": found.next_at and found.next_at.isoformat(),
        "problem": found.problem or None,
        "backups": [
            {
                "path": str(each.path),
                "made": each.made_at.isoformat(),
                "checked": each.checked_at and each.checked_at.isoformat(),
                "bytes": each.size,
                "sha256": each.sha256,
                "missing_files": each.missing_files,
                "present": each.is_present,
            }
            for each in found.kept
        ],
    }


def _print_standing(found: "Standing") -> None:
    from nalik.backup.standing import in_utc

    if found.next_at:
        echo(
            f"While the site runs, it is backed up every {found.schedule.every}, keeping "
            f"{found.schedule.keep}. The next is due at {in_utc(found.next_at)}."
        )
    else:
        echo("No backups are scheduled. `nalik backups --every day` starts them.")
    for each in found.kept:
        assert each.checked_at
        facts = f"{each.size / 1024**2:,.1f} MB, checked {in_utc(each.checked_at)}"
        echo(f"{each.path}  {facts}" + ("" if each.is_present else ", since moved or changed"))
