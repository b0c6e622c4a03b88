"""Questions that a real Apache 2.4 has answered, and the means to put them to DocumentRoot."""

import json
from pathlib import Path

from crawlproj.docroot import DocumentRoot
from crawlproj.docroot.modules import USUAL

ORIGIN = "http://www.site.test"


def load(file):
    cases = [json.loads(line) for line in Path(file).read_text("utf-8").split("\n") if line]
    # judge() always sends a browser's GET.
    return [case for case in cases if "headers" not in case and case.get("method") != "POST"]


def lay_out(root, files, symlinks=None, encodings=None):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (root / name).mkdir(exist_ok=True)
        else:
            (root / name).write_bytes(text.encode((encodings or {}).get(name, "utf-8")))
    for name, target in (symlinks or {}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).symlink_to(target)


def judge(case, root):
    lay_out(root, case["files"], case.get("symlinks"), case.get("encodings"))
    site = DocumentRoot(root, site_url=ORIGIN + "/", modules=USUAL, listings=True)
    return site.judge(case["request"], ip=case["ip"], host=case.get("host"))


def our_answer(case, root):
    judgement = judge(case, root)
    answer = {"status": judgement.status}
    if judgement.location:
        location = judgement.location.removeprefix(ORIGIN)
        answer["location"] = location.replace("/DOCUMENT_ROOT", "{DOCROOT}").upper()
    if judgement.status == 200 and "served" in case:
        served = (root / judgement.path).resolve().relative_to(root.resolve()).as_posix()
        answer["served"] = "(listing)" if judgement.listing else served
    return answer


def apache_answer(case):
    answer = {key: case[key] for key in ("status", "served") if key in case}
    if "location" in case:
        # Apache writes its percent escapes in lower case.
        answer["location"] = case["location"].upper()
    return answer
