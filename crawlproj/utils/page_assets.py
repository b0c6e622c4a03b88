"""The parts of a self-contained HTML page, read so that a zipped egg can hold them."""

import base64
import hashlib
from importlib.resources import files


def template_file(package: str, name: str) -> str:
    return files(package).joinpath("templates").joinpath(name).read_text("utf-8")


def inline_assets(package: str, stem: str) -> dict[str, str]:
    """A page's style and script, with the hashes by which its security policy allows them."""
    style = template_file(package, f"{stem}.css")
    script = template_file("crawlproj.utils", "search_box.js")
    script += template_file(package, f"{stem}.js")
    return {
        "style": style,
        "script": script,
        "style_hash": policy_hash(style),
        "script_hash": policy_hash(script),
    }


def policy_hash(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
