"""Real sites, a fast loopback server, and the cost of whole processes."""

import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

SITES = Path(os.environ.get("BENCHMARK_SITES", Path(__file__).with_name(".sites")))
MANUALS = {
    "postgresql": ("postgresql-doc-15", "postgresql-doc-15/html"),
    "python": ("python3.11-doc", "python3.11/html"),
    "jdk": ("openjdk-17-doc", "openjdk-17-jre-headless"),
}
UNTHROTTLED = (
    "DOWNLOAD_DELAY=0",
    "AUTOTHROTTLE_ENABLED=False",
    "CONCURRENT_REQUESTS_PER_DOMAIN=16",
)

_NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{ worker_connections 4096; }}
http {{
    access_log off; keepalive_requests 1000000;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    default_type application/octet-stream;
    types {{ text/html html htm; text/css css; text/plain txt; }}
    server {{ listen 127.0.0.1:{port}; root "{root}"; }}
}}
"""

# A process inherits its parent's peak memory, so a bare interpreter starts what is measured.
_METER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu:.2f} CPU s, {self.wall:.1f} s, {self.megabytes:.0f} MB"


class Side(NamedTuple):
    """One of the programs that a benchmark compares."""

    name: str
    command: list[str]
    # What it found, from the folder in which it ran.
    found: Callable[[Path], str]
    statuses: tuple[int, ...] = (0,)


def manual(name: str) -> Path:
    package, folder = MANUALS[name]
    return unpacked(package, f"doc/{folder}")


def unpacked(package: str, folder: str) -> Path:
    """A folder that a Debian package puts in /usr/share, downloaded and unpacked on first use."""
    root = SITES / "usr/share" / folder
    if not root.exists():
        SITES.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", package], cwd=SITES, check=True)
        subprocess.run(["dpkg", "-x", max(SITES.glob(f"{package}_*.deb")), SITES], check=True)
    return root


def program(name: str) -> str:
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], "/usr/sbin"])
    return shutil.which(name, path=path) or sys.exit(f"this benchmark needs {name}")


def crawl(spider: str, *arguments: str, settings: Sequence[str] = UNTHROTTLED) -> list[str]:
    """The command for a crawl that writes its items to items.jsonl."""
    options = [("-a", each) for each in arguments] + [("-s", each) for each in settings]
    words = [word for option in options for word in option]
    return [program("crawlproj"), "crawl", spider, *words, "-O", "items.jsonl"]


def count_items(folder: Path) -> int:
    with (folder / "items.jsonl").open("rb") as feed:
        return sum(1 for _ in feed)


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="crawlproj-") as name:
        yield Path(name)


@contextmanager
def served(root: Path) -> Iterator[str]:
    """Serve a folder with nginx, and give its URL."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with scratch() as folder:
        (folder / "nginx.conf").write_text(_NGINX.format(port=port, root=root.resolve()))
        nginx = subprocess.Popen(
            [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"],
            stderr=subprocess.DEVNULL,
        )
        try:
            while not (folder / "nginx.pid").exists():
                if nginx.poll() is not None:
                    sys.exit("nginx did not start")
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/"
        finally:
            nginx.terminate()
            nginx.wait()


def measure(command: Sequence[str], folder: Path, *, statuses: Sequence[int] = (0,)) -> Cost:
    """What a whole process costs, start-up included. What it printed is in output.txt."""
    environment = os.environ | {"no_proxy": "*", "XDG_STATE_HOME": str(folder)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled
    with (folder / "output.txt").open("w+b") as output, tempfile.NamedTemporaryFile() as usage:
        metered = [sys.executable, "-IS", "-c", _METER, usage.name, *command]
        started = time.monotonic()
        process = subprocess.run(
            metered, cwd=folder, env=environment, stdout=output, stderr=output, check=False
        )
        if process.returncode not in statuses:
            output.seek(0)
            sys.exit(f"{command[0]} failed:\n{output.read()[-2000:].decode(errors='replace')}")
        cpu, megabytes = map(float, usage.read().split())
    return Cost(cpu, time.monotonic() - started, megabytes)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))
