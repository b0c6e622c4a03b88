from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults.wire import Wire


@pytest.fixture
def wire():
    servers = []

    def start(routes, **options):
        servers.append(Wire(routes, **options))
        return servers[-1]

    yield start
    with ThreadPoolExecutor(64) as pool:
        pool.map(Wire.close, servers)
