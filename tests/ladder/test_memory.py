import platform
import subprocess
import sys

import pytest

COUNT_HEAPS = """
import ctypes, threading
thread = threading.Thread(target=bytes, args=[10_000])
thread.start()
thread.join()
ctypes.CDLL(None).malloc_stats()
"""


def heaps(first):
    done = subprocess.run([sys.executable, "-c", first + COUNT_HEAPS], capture_output=True, text=True, env={})
    return done.stderr.count("Arena ")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="asks glibc")
def test_threads_share_one_heap():
    assert (heaps(""), heaps("from ladder.config import memory; memory.tune()")) == (2, 1)
