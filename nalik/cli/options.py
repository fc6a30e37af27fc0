"""Options that several commands share."""

from pathlib import Path

import click

from corpus.formats import FORMATS

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

files = click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=FILE)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
project = click.option("--project", "slug", metavar="SLUG", required=True, help="The project.")
file_format = click.option(
    "--format", "format_name", type=click.Choice(FORMATS), help="Overrule the format found."
)
encoding = click.option("--encoding", help="Overrule the encoding found, such as cp1250.")
level = click.option(
    "--level",
    type=click.Choice(["nominal", "ordinal", "interval"]),
    default="ordinal",
    show_default=True,
    help="The level of α in the tables and the interval.",
)
between = click.option("--between", nargs=2, metavar="A B", help="Add two annotators' confusion.")
verify = click.option(
    "--verify", is_flag=True, help="Also compute α with the krippendorff package."
)
