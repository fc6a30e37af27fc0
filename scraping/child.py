"""Run the crawler in a child process and read what it finds."""

import json
import subprocess
import sys
import threading
from collections.abc import Generator
from pathlib import Path
from typing import Any

from jobs.running import Stopped


def crawl_pages(options: dict[str, Any], stop: threading.Event) -> Generator[dict[str, Any]]:
    with subprocess.Popen(
        [sys.executable, "-m", "scraping.crawler"],
        # `-m` looks in the working folder first, so it must be ours and not the user's.
        cwd=Path(__file__).parents[1],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as child:
        assert child.stdin and child.stdout

        def kill_when_stopped() -> None:
            stop.wait()
            child.kill()

        threading.Thread(target=kill_when_stopped, daemon=True).start()
        try:
            # Standard input stays open: the child exits when it closes, even if we are killed.
            child.stdin.write(json.dumps(options) + "\n")
            child.stdin.flush()
            for line in child.stdout:
                if line.endswith("\n"):
                    yield json.loads(line)
            if stop.is_set():
                raise Stopped
            if status := child.wait():
                raise RuntimeError(f"the crawler stopped with status {status}")
        finally:
            child.kill()
