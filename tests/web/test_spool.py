import random
import subprocess
import sys

from crawlproj.web.spool import Spool

ON_A_FULL_DISK = """
import os, resource
from crawlproj.web.spool import Spool

resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))
spool, values = Spool(), []
while not spool.is_full:
    values.append(os.urandom(2**19))
    spool.put(str(len(values)), values[-1])
assert len(values) < 100
assert [spool.pop(str(number + 1)) for number in range(len(values))] == values
assert not spool.is_full
"""


def test_a_spool_is_full_until_values_are_taken_out():
    spool = Spool(most_memory=1500, most_disk=2500)
    values = {key: random.Random(key).randbytes(1000) for key in "abcd"}
    for _ in range(2):
        for key, value in values.items():
            assert not spool.is_full
            spool.put(key, value)
        assert spool.is_full
        assert {key: spool.pop(key) for key in "cadb"} == values


def test_a_full_disk_fills_the_spool_and_loses_nothing():
    subprocess.run([sys.executable, "-B", "-c", ON_A_FULL_DISK], check=True, timeout=60)
