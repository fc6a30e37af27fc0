import os
import signal

import pytest

from nalik_base.second_process import second_process


def test_calls_run_elsewhere_until_that_process_dies():
    with second_process("json") as call:
        other = call(os.getpid)
        assert other != os.getpid()
        # More than a pipe holds.
        assert call(str.upper, "ž" * 200_000) == "Ž" * 200_000
        os.kill(other, signal.SIGKILL)
        assert [call(os.getpid), call(os.getpid)] == [os.getpid()] * 2


def test_an_error_reaches_the_caller_and_no_process_stays():
    with pytest.raises(ValueError, match="four"), second_process("json") as call:
        other = call(os.getpid)
        call(int, "four")
    with pytest.raises(ProcessLookupError):
        os.kill(other, 0)
