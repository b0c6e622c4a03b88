"""Writes a Japanese measuring set: Debian's manuals, labelled by rule from their templates.

Usage: python -m benchmarks.japanese OUT.jsonl

Nobody read these labels, and manuals are tidier than the web: they have menus but no
advertisements or comments.
"""

import json
import sys
from pathlib import Path

from training import manuals

MOST_PAGES = 50


def main(output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    with output.open("w", encoding="utf-8") as lines:
        for manual in manuals.JAPANESE:
            pages = manuals.records(manual, MOST_PAGES)
            lines.writelines(json.dumps(page, ensure_ascii=False) + "\n" for page in pages)
            print(f"{manual.package}: {len(pages)} pages")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
