"""The wall time of `site` with and without its worker process: `python -m benchmarks.cores`."""

from benchmarks.harness import crawl, manual, measure, median, scratch, served

ROUNDS = 3


def main() -> None:
    for name in ("postgresql", "python"):
        with served(manual(name)) as url, scratch() as folder:
            commands = crawl("site", f"url={url}", "processes=0"), crawl("site", f"url={url}")
            rounds = [[measure(each, folder) for each in commands] for _ in range(ROUNDS)]
        alone, helped = map(median, zip(*rounds, strict=True))
        print(f"{name}\n  one process: {alone}\n  with a worker: {helped}")
        print(f"  The worker saves {1 - helped.wall / alone.wall:.0%} of the wall time.")


if __name__ == "__main__":
    main()
