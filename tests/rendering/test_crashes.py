import re
import signal
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from tests.rendering.pages import loads, needs_browser, shell
from tests.support.command import wait_until
from tests.support.server import page

psutil = pytest.importorskip("psutil")
pytestmark = needs_browser


def started_by(process):
    return psutil.Process(process.pid).children(recursive=True)


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_crashing_browser_costs_one_page(serve, crawl):
    has_crashed = threading.Event()

    def crash(seen):
        driver = psutil.Process(process.pid).children()[0]
        for browser in driver.children():
            browser.kill()
        has_crashed.set()
        return "Never shown."

    def after_the_crash(seen):
        has_crashed.wait(60)
        return "It was open at the time."

    site = serve(
        {
            "/": page("home", "/bystander", "/crashes"),
            "/bystander": shell(loads("/slow")),
            "/crashes": shell(loads("/crash")),
            "/slow": after_the_crash,
            "/crash": crash,
        }
    )
    process = crawl.start("site", url=site.url(), render="auto", RENDER_TABS=2)
    run = crawl.wait(process)
    assert run.by_path.keys() == {"/", "/bystander"}, run.stderr
    assert run.by_path["/bystander"]["text"] == "It was open at the time."
    assert f"the browser crashed on it: {site.url('/crashes')}" in run.stderr


def test_a_killed_driver_is_replaced_quietly_and_its_profile_removed(serve, crawl):
    profiles = []

    def kill_once(seen):
        if not profiles:
            driver = psutil.Process(process.pid).children()[0]
            command = " ".join(driver.children()[0].cmdline())
            profiles.append(Path(re.search(r"--user-data-dir=(\S+)", command)[1]))
            driver.kill()
        return "Shown at last."

    site = serve({"/": shell(loads("/text")), "/text": kill_once})
    process = crawl.start("site", url=site.url(), render="auto")
    run = crawl.wait(process)
    assert run.by_path["/"]["text"] == "Shown at last."
    assert "ERROR" not in run.stderr
    assert not profiles[0].exists()


def test_an_endless_script_costs_one_page(serve, crawl):
    site = serve({"/": page("home", "/endless"), "/endless": shell("for (;;);")})
    run = crawl("site", url=site.url(), render="auto", RENDER_TIMEOUT=2)
    assert run.by_path.keys() == {"/"}
    assert f"RENDER_TIMEOUT: {site.url('/endless')}" in run.stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_browser_outlives_the_run(serve, crawl, how):
    site = serve({"/": shell("fetch('/began').then(() => { for (;;); })"), "/began": ""})
    process = crawl.start("site", url=site.url(), render="auto")
    wait_until(lambda: "/began" in site.paths)
    processes = started_by(process)
    assert len(processes) > 2
    process.send_signal(how)
    crawl.wait(process, expect=-how if how == signal.SIGKILL else 1)
    wait_until(lambda: not any(map(is_running, processes)))
