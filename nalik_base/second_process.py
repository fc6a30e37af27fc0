"""Call plain functions in another Python, so that long work has a second core."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

# Takes a function and its arguments, and gives its result. `operator.call` is the plain one.
Call = Callable[..., Any]


@contextmanager
def second_process(module: str) -> Iterator[Call]:
    """A `Call` for one thread at a time. The process loads `module` while it waits for the first.

    Not `multiprocessing`, whose workers outlive a killed parent, and which Celery's cannot use.
    """
    process = subprocess.Popen(
        [sys.executable, "-m", __name__, module],
        # `-m` looks in the working folder first, so it must be ours and not the user's.
        cwd=Path(__file__).parents[1],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # Ctrl+C is the parent's to handle. The process ends when its input does.
        start_new_session=True,
    )

    def call(function: Callable[..., Any], *arguments: Any) -> Any:
        assert process.stdin and process.stdout
        try:
            process.stdin.write(pickle.dumps((function, arguments)))
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            # It has died. If the function is the cause, this raises its error.
            return function(*arguments)

    try:
        yield call
    finally:
        process.kill()
        with suppress(OSError):
            process.__exit__(None, None, None)


def _answer_calls() -> None:
    import_module(sys.argv[1])
    while True:
        function, arguments = pickle.load(sys.stdin.buffer)
        sys.stdout.buffer.write(pickle.dumps(function(*arguments)))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _answer_calls()
