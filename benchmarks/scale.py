"""A project of 20,000 pairs, 100,000 scores and 20,000 pool texts, and one ten times as large.

python -m benchmarks.scale DATA
"""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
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
_FILL_POOL = """
import json, sys
from nalik.cli.opening import existing
project = existing("p").project
from django.db import transaction
from corpus.models import Report, Text
from corpus.pool import new_text
from corpus.formats.spool import batches
for batch in batches(enumerate(map(json.loads, open(sys.argv[1], encoding="utf-8"))), 2000):
    with transaction.atomic():
        reports = Report.objects.bulk_create(
            Report(project=project, outlet=f"outlet{n % 40}", headline=r["text1"], fingerprint=n)
            for n, r in batch
        )
        texts = []
        for report, (n, record) in zip(reports, batch):
            for name, level in (("text1", "phrase"), ("text2", "sentence")):
                texts.append(new_text(project, f"{record[name]} x", level))
                texts[-1].report = report
        texts = Text.objects.bulk_create(texts, ignore_conflicts=True)
print(*project.texts.filter(side=None).order_by("?").values_list("pk", flat=True)[:100])
"""


def measure(data: Path, folder: Path, pairs: int) -> dict[str, float]:
    site, found = Site(folder / "home"), {}

    def command(name: str, *arguments: object) -> None:
        found[f"{name}, s"], found[f"{name}, MB"], _printed = site.run(*arguments, "--project=p")

    with site.served(), ThreadPoolExecutor() as beside:
        site.run("import", write_lines(folder / "few.jsonl", real_pairs(data, 50)), "--project=p")
        lead, annotator = site.client("lead", "lead"), site.client("annotator", "annotator")
        corpus = write_lines(folder / "pairs.jsonl", real_pairs(data, pairs))
        importing = beside.submit(command, "import", "import", corpus)
        waits: list[float] = []
        card = annotator.get(f"{site.url}/api/v1/projects/p/next/").json()
        while not wait([importing], timeout=0.25).done:
            route = f"{site.url}/api/v1/assignments/{card['id']}/score/"
            (reply := annotator.put(route, json={"value": len(waits) % 5})).raise_for_status()
            waits.append(reply.elapsed.total_seconds())
        importing.result()
        found["longest wait for a score meanwhile, s"] = max(waits)

        pool = write_lines(folder / "pool.jsonl", real_pairs(data, pairs // 2))
        filling = [sys.executable, "-c", _FILL_POOL, str(pool)]
        chosen = subprocess.check_output(filling, env=site.environment, text=True).split()
        sample = random.Random(0).sample(list(real_pairs(data, 2000)), 100)
        terms = [quote(max(words(fold(each["text1"])), key=len)) for each in sample]

        def page(name: str, paths: list[str], *, as_lead: bool = False) -> None:
            took, size = site.page_seconds(lead if as_lead else annotator, paths)
            found[f"{name}, ms"], found[f"{name}, kB"] = 1000 * took, size / 1000

        found["first suggestion, with indexing, s"] = site.page_seconds(
            annotator, [f"build/?first={chosen[0]}"]
        )[0]
        found["scoring step, ms"] = 1000 * median(site.scoring_steps(annotator, 300))
        page("search", [f"build/?q={term}" for term in terms])
        page("search for one letter", [f"build/?q={letter}" for letter in "aeiopsu"])
        for target in (4, 2):
            page(
                f"suggestions for {target}", [f"build/?first={pk}&target={target}" for pk in chosen]
            )
        page("scoring page", ["score/"] * 5)
        for path in PAGES:
            found[f"page /{path}, first view, ms"] = 1000 * site.page_seconds(lead, [path])[0]
            page(f"page /{path}", [path] * 5, as_lead=True)
    command("export", "export", "--format=jsonl", f"--out={folder / 'out.jsonl'}")
    command("report", "report", "--json")
    command("release", "release", f"--out={folder / 'release'}")
    return found


def main(data: Path) -> None:
    sizes = []
    for pairs in (20_000, 200_000):
        with TemporaryDirectory() as folder:
            sizes.append(measure(data, Path(folder), pairs))
    print("| | 20,000 pairs | 200,000 pairs | Ratio |\n" + "| --- " * 4 + "|")
    for name, small in sizes[0].items():
        print(f"| {name} | {small:.1f} | {sizes[1][name]:.1f} | {sizes[1][name] / small:.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
