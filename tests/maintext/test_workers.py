import asyncio
import os
import signal
from itertools import count

import psutil
import pytest

from crawlproj.maintext import extract
from crawlproj.maintext.template import learn, sample_of
from crawlproj.maintext.workers.job import ExtractionJob
from crawlproj.maintext.workers.pool import ExtractionPool
from crawlproj.utils.processes import usable_cores

pytestmark = pytest.mark.skipif(usable_cores() < 2, reason="a worker needs a second core")


def page(number):
    name = chr(97 + number % 26) * (1 + number // 26)
    text = "".join(f"<p>Tea {name} is picked {n} times, <b>by hand</b>.</p>" for n in range(3))
    return f"<title>Tea {number}</title><div id=main>{text}</div><footer>The tea garden</footer>"


TEMPLATE = learn(sample_of(page(number), "") for number in range(6))


def job(number, **arguments):
    return ExtractionJob(page(number), f"http://a.test/{number}", TEMPLATE, arguments)


def workers():
    children = psutil.Process().children()
    return [each for each in children if "maintext.workers" in " ".join(each.cmdline())]


async def result(pool, each):
    await pool.extract_ahead(each)
    return pool.extract(each)


def with_a_worker(scenario):
    async def run():
        # By this clock, extraction takes all of the time.
        pool = ExtractionPool(1, clock=count().__next__)
        try:
            async with asyncio.timeout(60):
                while not pool.taken_from_workers:
                    await result(pool, job(0))
                    await asyncio.sleep(0.01)
                await scenario(pool)
        finally:
            pool.close()

    asyncio.run(run())
    assert workers() == []


def test_a_worker_gives_each_page_its_own_result_and_leaves_the_overflow():
    async def scenario(pool):
        jobs = [job(number, format="markdown") for number in range(100)]
        found = await asyncio.gather(*(result(pool, each) for each in jobs))
        assert found == [extract(e.html, e.url, template=TEMPLATE, format="markdown") for e in jobs]
        assert 10 < pool.taken_from_workers < 100

    with_a_worker(scenario)


def test_a_page_that_was_edited_meanwhile_is_extracted_anew():
    async def scenario(pool):
        await pool.extract_ahead(job(1))
        assert pool.extract(job(2)).title == "Tea 2"

    with_a_worker(scenario)


def test_the_pages_of_a_killed_worker_are_not_lost():
    async def scenario(pool):
        (worker,) = workers()
        os.kill(worker.pid, signal.SIGSTOP)
        waiting = asyncio.gather(*(result(pool, job(number)) for number in range(5)))
        await asyncio.sleep(0)
        worker.kill()
        found = [*await waiting, await result(pool, job(5))]
        assert [each.title for each in found] == [f"Tea {number}" for number in range(6)]

    with_a_worker(scenario)


def test_an_error_in_a_worker_is_raised_in_the_crawl():
    async def scenario(pool):
        with pytest.raises(ValueError, match="format 'pdf'"):
            await result(pool, job(1, format="pdf"))

    with_a_worker(scenario)


def test_pages_that_arrive_slowly_start_no_worker():
    async def run():
        ticks, waited = count(), 0
        pool = ExtractionPool(1, clock=lambda: next(ticks) + waited)
        for number in range(5):
            waited += 100
            await result(pool, job(number))
        assert workers() == []

    asyncio.run(run())
