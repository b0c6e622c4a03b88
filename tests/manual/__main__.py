"""Prints what is wrong with the examples of the pages that are named."""

import sys
import tempfile
from pathlib import Path

from tests.manual.runner import faults_of

for page in sys.argv[1:]:
    with tempfile.TemporaryDirectory() as folder:
        faults = faults_of(Path(page).read_text("utf-8"), Path(folder).resolve())
    print(f"{page}: {len(faults)} wrong", *faults, sep="\n\n")
