"""`site` without extraction beside `wget -r`."""

from benchmarks.harness import count_items, crawl, manual, measure, median, scratch, served

ROUNDS = 5


def main() -> None:
    ours, theirs = [], []
    with served(manual("python")) as url:
        for _ in range(ROUNDS):
            with scratch() as folder:
                ours.append(measure(crawl("site", f"url={url}", "engine=none"), folder))
                # wget exits with 8 because the manual has broken links.
                theirs.append(
                    measure(["wget", "-q", "-r", "-l", "inf", url], folder, statuses=(0, 8))
                )
                pages = count_items(folder), len(list(folder.rglob("*.html")))
    print(f"Python manual, site: {pages[0]} pages, {median(ours)}")
    print(f"Python manual, wget: {pages[1]} pages, {median(theirs)}")
    print(f"  CPU time against wget's: {median(ours).cpu / median(theirs).cpu:.2f}")


if __name__ == "__main__":
    main()
