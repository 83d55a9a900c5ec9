import os
import re
import sys
import time

import pytest

from tag_core.base.guarded import Crashed, Limits, OutOfMemory, TooSlow, guarded

LIMITS = Limits(seconds=5, memory_mb=64)
ONLY_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")


@pytest.mark.parametrize(
    ("stop", "limits", "call"),
    [
        (Crashed, LIMITS, [os.abort]),
        (TooSlow, Limits(0.05, 64), [re.match, "(a+)+b", "a" * 99]),
        (TooSlow, Limits(0.02, 64), [time.sleep, 99]),
        pytest.param(OutOfMemory, LIMITS, [bytearray, 200 << 20], marks=ONLY_LINUX),
        (ValueError, LIMITS, [int, "x"]),
    ],
)
def test_a_failed_call_leaves_the_next_one_working(stop, limits, call):
    with pytest.raises(stop):
        guarded(limits, *call)
    assert guarded(LIMITS, os.getppid) == os.getpid()


def test_calls_share_a_process():
    assert guarded(LIMITS, os.getpid) == guarded(LIMITS, os.getpid) != os.getpid()
