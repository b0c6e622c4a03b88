"""Files with a few values changed at random. Every run tries the same ones."""

import random
import re
from pathlib import Path

import openpyxl
import pptx
import pytest

from crawlproj.documents.contents import ReadError
from crawlproj.documents.media import DOCX, PDF, PPTX, XLSX
from tests.documents.files import parts_of, saved, text_of, word_file, zipped

VALUES = [b"", b"-1", b"0", b"99999", b"1e400", b"nan", b"x"]
NUMBER, ATTRIBUTE = rb"(?<= )\d+(?= )", rb'(?<==")[^"]*(?=")'


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["tea", 1.5, True])
    return saved(book)


def slides():
    file = pptx.Presentation()
    for shape in file.slides.add_slide(file.slide_layouts[1]).shapes:
        shape.text = "tea"
    return saved(file)


def mutated(rng, data, pattern):
    found = rng.choice(list(re.finditer(pattern, data)))
    return data[: found.start()] + rng.choice(VALUES) + data[found.end() :]


def office_files(rng, body):
    parts = parts_of(body)
    names = [x for x in parts if re.search(r"document\.|sheet1|workbook|slides/|core", x)]
    for name in rng.choices(names, k=15):
        yield zipped(parts | {name: mutated(rng, parts[name], ATTRIBUTE)})


def files_of(media_type):
    rng = random.Random(20)
    if media_type == PDF:
        body = (Path(__file__).parent / "pdfs/book.pdf").read_bytes()
        return [body[:-2000], *(mutated(rng, body, NUMBER) for _ in range(15))]
    make = {DOCX: lambda: word_file("tea"), XLSX: workbook, PPTX: slides}[media_type]
    return office_files(rng, make())


@pytest.mark.parametrize("media_type", [PDF, DOCX, XLSX, PPTX])
def test_a_mutated_file_gives_text_or_is_called_damaged(media_type):
    texts, causes = [], []
    for body in files_of(media_type):
        try:
            texts.append(text_of(body, content_type=media_type))
        except ReadError as error:
            causes.append(str(error))
    assert any(texts)
    assert all(cause.endswith("is damaged") for cause in causes)
