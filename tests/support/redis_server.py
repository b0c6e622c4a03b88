"""A real redis-server on loopback."""

import shutil
import socket
import subprocess

import pytest
from redis import Redis

from tests.support.command import free_port, wait_until


class RedisServer:
    def __init__(self, folder):
        if not shutil.which("redis-server"):
            pytest.skip("redis-server is not installed")
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        self.process = subprocess.Popen(
            ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""],
            cwd=folder,
            stdout=subprocess.DEVNULL,
        )
        wait_until(lambda: _listens(port))
        self.client = Redis.from_url(self.url)

    def close(self):
        self.client.close()
        self.process.kill()
        self.process.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
