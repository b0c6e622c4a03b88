"""The readers for Word, Excel and PowerPoint. Their libraries load when a file needs them."""

from importlib.util import find_spec
from pkgutil import resolve_name

from crawlproj.documents.contents import Contents, ReadError
from crawlproj.documents.document import Document
from crawlproj.documents.media import DOC, OLE_SIGNATURE, PPT, XLS, is_encrypted_office_file
from crawlproj.utils.extras import needs_extra

_OLD_FORMATS = {DOC: ("Word", "doc"), XLS: ("Excel", "xls"), PPT: ("PowerPoint", "ppt")}


def read_word(document: Document) -> Contents:
    return _read(document.body, "Word", "docx")


def read_excel(document: Document) -> Contents:
    return _read(document.body, "Excel", "openpyxl")


def read_powerpoint(document: Document) -> Contents:
    return _read(document.body, "PowerPoint", "pptx")


def read_legacy(document: Document) -> Contents:
    program, extension = _OLD_FORMATS[document.media_type]
    if document.body.startswith(OLE_SIGNATURE):
        raise ReadError(
            f"the old {program} format (.{extension}) is not read; save as .{extension}x"
        )
    raise ReadError(f"the {program} file is damaged, or of a format that is not read")


def _read(body: bytes, program: str, library: str) -> Contents:
    if is_encrypted_office_file(body):
        raise ReadError("the Office file is encrypted with a password")
    if not find_spec(library):
        raise ReadError(needs_extra("reading Office files", "office"))
    from crawlproj.documents.office import package

    read_blocks = resolve_name(f"{__name__}.{program.lower()}:read")
    try:
        file = package.open_package(body)
        contents: Contents = read_blocks(file)
        package.add_properties(contents, file)
    except Exception as error:
        if package.is_out_of_memory(error):
            raise MemoryError from error
        raise ReadError(f"the {program} file is damaged") from error
    if not contents.blocks:
        contents.problem = f"the {program} file holds no text"
    return contents
