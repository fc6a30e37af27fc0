"""Nalik beside Label Studio's community edition, both on SQLite and on loopback.

python -m benchmarks.label_studio DATA [--environment DIR]

DIR is a virtual environment for Label Studio. It is made and filled from PyPI if it is new.
"""

import argparse
import os
import secrets
import socket
import subprocess
import time
import venv
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import requests

from benchmarks.large_corpus import Site, real_pairs, write_lines

PAIRS, STEPS, ROUNDS = 20_000, 200, 3

_SETTINGS = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
    "DEBUG": "false",
}
_INTERFACE = (
    '<View><Text name="a" value="$text1"/><Text name="b" value="$text2"/>'
    '<Rating name="score" toName="a" maxRating="5"/></View>'
)


def seconds(step: Callable[[], Any]) -> float:
    started = time.perf_counter()
    step()
    return time.perf_counter() - started


@contextmanager
def label_studio(environment: Path, folder: Path) -> Iterator[Callable[..., Any]]:
    if not environment.exists():
        venv.create(environment, with_pip=True)
        subprocess.run(
            [environment / "bin/pip", "install", "-q", "label-studio==1.23.*"], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    session, token = requests.Session(), secrets.token_hex(20)
    session.headers["Authorization"] = f"Token {token}"

    def call(path: str, body: object = None) -> Any:
        url = f"http://127.0.0.1:{port}/{path}"
        reply = session.get(url) if body is None else session.post(url, json=body)
        reply.raise_for_status()
        return reply

    command = [
        str(environment / "bin/label-studio"), "start", "--no-browser", f"--data-dir={folder}",
        "--internal-host=127.0.0.1", f"--port={port}", "--username=lead@example.org",
        f"--password={secrets.token_hex(8)}", f"--user-token={token}", "--enable-legacy-api-token",
    ]  # fmt: skip
    own = {"PATH": os.environ["PATH"], "HOME": str(folder)} | _SETTINGS
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=own, stdout=quiet, stderr=quiet) as server:
        try:
            while server.poll() is None:
                with suppress(requests.ConnectionError):
                    print("Label Studio", call("api/version/").json()["release"])
                    break
                time.sleep(1)
            yield call
        finally:
            server.kill()


def theirs(call: Callable[..., Any], pairs: list[dict[str, str]]) -> list[float]:
    project = call("api/projects/", {"title": "Pairs", "label_config": _INTERFACE}).json()["id"]
    route = f"api/projects/{project}"
    imported = seconds(lambda: call(f"{route}/import", pairs))
    task = call(f"{route}/next/").json()
    result = [{"from_name": "score", "to_name": "a", "type": "rating", "value": {"rating": 3}}]

    def step() -> None:
        call(f"api/tasks/{task['id']}/annotations/", {"result": result})
        task.update(call(f"{route}/next/").json())

    scoring, replies = median(seconds(step) for _step in range(STEPS)), []
    exported = seconds(
        lambda: replies.append(call(f"{route}/export?exportType=JSON&download_all_tasks=true"))
    )
    assert len(replies[0].json()) == len(pairs)
    return [scoring, exported, imported, imported]


def ours(folder: Path, file: Path) -> list[float]:
    site = Site(folder)
    with site.served():
        annotator, lead, replies = site.client("a", "annotator"), site.client("b", "lead"), []
        route = f"{site.url}/api/v1/projects/p"
        upload = {"files": (file.name, file.read_bytes())}
        # With the duplicate checks, the search index, and an annotator's assignments.
        imported = seconds(lambda: lead.post(f"{route}/import/", files=upload).raise_for_status())
        scoring = median(site.scoring_steps(annotator, STEPS))
        exported = seconds(lambda: replies.append(lead.get(f"{route}/export/jsonl/")))
    assert replies[0].content.count(b"\n") == PAIRS
    (other := Site(folder / "other")).run("user", "add", "a", "--project=p")
    return [scoring, exported, imported, other.run("import", file, "--project=p")[0]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--environment", type=Path)
    options = parser.parse_args()
    pairs = [{k: each[k] for k in ("text1", "text2")} for each in real_pairs(options.data, PAIRS)]
    rounds = []
    with TemporaryDirectory() as scratch:
        file = write_lines(Path(scratch, "pairs.jsonl"), iter(pairs))
        environment = (options.environment or Path(scratch, "environment")).resolve()
        for number in range(ROUNDS):
            with label_studio(environment, Path(scratch, f"theirs{number}")) as call:
                rounds.append([theirs(call, pairs)])
            rounds[-1].append(ours(Path(scratch, f"ours{number}"), file))
    print("| | Label Studio | Nalik | Times as fast | To reach |\n" + "| --- " * 5 + "|")
    tasks = (
        ("save a score and have the next pair", 10),
        ("export every pair", 20),
        ("import", 1),
        ("import, where ours is a whole `nalik import`", 1),
    )
    for place, (name, goal) in enumerate(tasks):
        slow, fast = (median(each[side][place] for each in rounds) for side in (0, 1))
        verdict = "met" if slow / fast >= goal else "MISSED"
        print(f"| {name} | {slow:.4f} s | {fast:.4f} s | {slow / fast:.2f} | {goal} {verdict} |")


if __name__ == "__main__":
    main()
