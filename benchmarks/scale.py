"""A project of 20,000 pairs, 100,000 scores and 20,000 pool texts, and one ten times as large.

python -m benchmarks.scale DATA [--pairs 20000] [--requests 100]
"""

import argparse
import random
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import quote

from benchmarks.large_corpus import Site, real_pairs, write_lines
from corpus.text.folding import fold, words

PAGES = (
    "",
    "team/",
    "team/rounds/",
    "collect/",
    "review/",
    "review/history/",
    "files/",
    "files/releases/",
    "models/",
)
AFTER_IMPORT, AFTER_START = "first suggestion after the import", "first suggestion after a start"
SLOWEST_RELEASE = "release with splits and drift, s"


class Project:
    def __init__(self, data: Path, site: Site, pairs: int) -> None:
        self.site, self.found = site, dict[str, list[float]]()
        folder = site.home
        site.run("import", write_lines(folder / "few.jsonl", real_pairs(data, 50)), "--project=p")
        self.lead, self.annotator = site.client("lead", "lead"), site.client("a", "annotator")
        pool = write_lines(folder / "pool.jsonl", real_pairs(data, pairs // 2))
        filling = [sys.executable, "-m", "benchmarks.fill_pool", str(pool)]
        self.chosen = subprocess.check_output(filling, env=site.environment, text=True).split()
        self._import_while_scoring(write_lines(folder / "pairs.jsonl", real_pairs(data, pairs)))
        self.page(AFTER_IMPORT, f"build/?first={self.chosen[0]}")

    def note(self, name: str, value: float) -> None:
        self.found.setdefault(name, []).append(value)

    def command(self, name: str, *arguments: object) -> None:
        seconds, megabytes, _printed = self.site.run(name, *arguments, "--project=p")
        self.note(f"{name}, s", seconds)
        self.note(f"{name}, MB", megabytes)

    def _import_while_scoring(self, corpus: Path) -> None:
        api, waits = f"{self.site.url}/api/v1", [0.0]
        card = self.annotator.get(f"{api}/projects/p/next/").json()
        with ThreadPoolExecutor() as beside:
            importing = beside.submit(self.command, "import", corpus)
            while not wait([importing], timeout=0.25).done:
                score = {"value": len(waits) % 5}
                reply = self.annotator.put(f"{api}/assignments/{card['id']}/score/", json=score)
                reply.raise_for_status()
                waits.append(reply.elapsed.total_seconds())
            importing.result()
        self.note("longest wait for a score meanwhile, s", max(waits))

    def page(self, name: str, path: str, *, as_lead: bool = False) -> None:
        session = self.lead if as_lead else self.annotator
        reply = session.get(f"{self.site.url}/projects/p/{path}", allow_redirects=False)
        assert reply.status_code == 200, path
        self.note(f"{name}, ms", 1000 * reply.elapsed.total_seconds())
        self.found["largest page, kB"] = [
            max(len(reply.content) / 1000, *self.found.get("largest page, kB", [0]))
        ]

    def release_at_its_slowest(self) -> None:
        """With splits, packed for a crowd, and with the days of scores given in the site."""
        with closing(sqlite3.connect(self.site.home / "nalik.sqlite3")) as database, database:
            database.execute(
                "UPDATE annotation_assignment SET guideline_version = 1, "
                "answered_at = datetime(answered_at, -(pair_id / 4000) || ' days')"
            )
        options = "--splits=80/10/10", "--compact", f"--out={self.site.home / 'slowest'}"
        self.note(SLOWEST_RELEASE, self.site.run("release", "--project=p", *options)[0])


def compare(data: Path, projects: list[Project], requests: int) -> None:
    """Requests go to either project in turn, so that a busy moment slows both."""
    for number, pair in enumerate(random.Random(0).sample(list(real_pairs(data, 2000)), requests)):
        for each in projects:
            each.note("scoring step, ms", 1000 * median(each.site.scoring_steps(each.annotator, 3)))
            each.page("search", f"build/?q={quote(max(words(fold(pair['text1'])), key=len))}")
            each.page("search for one letter", f"build/?q={'aeiopsu'[number % 7]}")
            each.page("suggestions", f"build/?first={each.chosen[number]}&target={number % 5}")
            each.page("opening the scoring page", "score/")
    for path in PAGES:
        for number in range(requests // 5):
            for each in projects:
                each.page(f"/{path}" + ("" if number else ", first view"), path, as_lead=True)
    for each in projects:
        each.command("export", "--format=jsonl", f"--out={each.site.home / 'out.jsonl'}")
        each.command("report", "--json")
        each.command("release", f"--out={each.site.home / 'release'}")
        each.release_at_its_slowest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pairs", type=int, default=20_000, help="of the smaller project")
    parser.add_argument("--requests", type=int, choices=range(5, 101, 5), default=100)
    options = parser.parse_args()
    data, sizes = options.data, (options.pairs, 10 * options.pairs)
    with TemporaryDirectory() as folder:
        small, large = Site(Path(folder, "small")), Site(Path(folder, "large"))
        with small.served(), large.served():
            projects = [Project(data, small, sizes[0]), Project(data, large, sizes[1])]
            compare(data, projects, options.requests)
        for each in projects:
            for text in each.chosen[:3]:
                with each.site.served():
                    each.page(AFTER_START, f"build/?first={text}")
    print(f"| | {sizes[0]:,} pairs | {sizes[1]:,} pairs | Ratio |\n" + "| --- " * 4 + "|")
    for name in projects[0].found:
        first, second = (median(each.found[name]) for each in projects)
        print(f"| {name} | {first:.1f} | {second:.1f} | {second / first:.1f} |")
    found = {name: median(values) for name, values in projects[1].found.items()}
    for slow, quick, most in (
        (f"{AFTER_IMPORT}, ms", "suggestions, ms", 10),
        (f"{AFTER_START}, ms", "suggestions, ms", 10),
        ("release, s", "export, s", 5),
        (SLOWEST_RELEASE, "export, s", 5),
    ):
        verdict = "met" if (ratio := found[slow] / found[quick]) <= most else "MISSED"
        print(f"At {sizes[1]:,}, {slow} is {ratio:.1f} times {quick}. At most {most}: {verdict}")


if __name__ == "__main__":
    main()
