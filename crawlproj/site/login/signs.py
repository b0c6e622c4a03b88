"""What one answer shows of whether its visitor is logged in."""

import re
from dataclasses import dataclass
from enum import Enum
from urllib.parse import unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlproj.documents.document import Document
from crawlproj.web.links import NAVIGATION, PageLinks, scan_html
from crawlproj.web.logout import offers_logout
from crawlproj.web.other_links import scripted_hrefs
from crawlproj.web.urls import origin

_LOGIN = r"log[-_ ]?[io]n|sign[-_ ]?[io]n|ログイン|ログオン|サインイン|anmelden|登录|로그인"
_LOGIN_WORD = re.compile(rf"(?i)(?<![a-z])(?:{_LOGIN})(?![a-z])|認証|authenticat")
_LOGIN_NAME = re.compile(
    rf"(?:(?:wp|user|users|member|members|do|service|account|auth)[-_.]?)?(?:{_LOGIN})"
    r"(?:[-_]?(?:form|page|required))?(?:\.\w+)?"
    r"|sso|saml2?|oauth2?|authorize|auth|authenticate|adfs|idp|.*:(?:userlogin|ログイン)"
)
_LOGIN_QUERY = re.compile(
    rf"(?:^|&)(?:samlrequest=|redirect_uri=|(?!s=|q=|id=)\w+=(?:[^&]*:)?(?:user)?(?:{_LOGIN})(?:&|$))"
)
_DEMAND = re.compile(
    r"(?i)(?:please|must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)?[- ]?in"
    r"|(?:log|sign)[- ]?in (?:is )?(?:required|to (?:read|continue|view|see|access))"
    r"|members only|session (?:has )?(?:expired|timed out)"
    r"|(?:ログイン|サインイン)(?:して(?:くだ|下)さい|が必要|すると|し直)|会員限定|会員専用"
)
_HINT = re.compile(rf"password|members only|session|会員|{_LOGIN}")
_SINGLE_SIGN_ON = re.compile(r"""(?i)<input\s[^<>]*\bname=["']?SAMLRequest\b""")
_BOX = re.compile(r"(?i)side|widget|modal|dropdown|popup|header|footer|menu")
_ABOUT_LOGGING_IN = re.compile(r"(?i)pass|forgot|lost|reset|regist|sign.?up|privacy|terms|help")
_SHORT_TEXT = 300
PASSWORD = "input[type=password i]"


class Barrier(Enum):
    """What stands in a page's place. The value continues "URL ..."."""

    UNAUTHORIZED = "answers 401"
    FORBIDDEN = "answers 403"
    LOGIN_REDIRECT = "redirects to a login page"
    LOGIN_FORM = "shows a login form"
    REDIRECT = "redirects elsewhere"
    MISSING = "is not found"

    @property
    def asks_for_login(self) -> bool:
        return self in (Barrier.UNAUTHORIZED, Barrier.LOGIN_REDIRECT, Barrier.LOGIN_FORM)


_BY_STATUS = {
    401: Barrier.UNAUTHORIZED,
    403: Barrier.FORBIDDEN,
    404: Barrier.MISSING,
    410: Barrier.MISSING,
    419: Barrier.UNAUTHORIZED,  # Laravel's and IIS's statuses for an expired session
    440: Barrier.UNAUTHORIZED,
}


@dataclass(frozen=True)
class Signs:
    """What is kept of an answer in order to judge the login by it."""

    barrier: Barrier | None = None
    is_html: bool = False
    has_logout: bool = False
    # A login box, a link to the login page, or a request to log in.
    invites_login: bool = False
    # Of the body, in bytes.
    size: int = 0
    target: str | None = None


def read_signs(reply: Document, login_url: str | None = None) -> Signs:
    if reply.is_redirect:
        return _redirect(reply.redirect_target(), login_url)
    is_html = bool(reply.body) and reply.is_html
    barrier, size = _BY_STATUS.get(reply.status), len(reply.body)
    if not is_html:
        return Signs(barrier, size=size)
    html = reply.text
    if offers_logout(html):
        return Signs(barrier, is_html, has_logout=True, size=size)
    if not barrier and _SINGLE_SIGN_ON.search(html):
        return Signs(Barrier.LOGIN_FORM, is_html, invites_login=True, size=size)
    if barrier or not _HINT.search(html.lower()):
        return Signs(barrier, is_html, size=size)
    found = scan_html(html, reply.url, elements=NAVIGATION)
    refresh = found.refresh
    if refresh and refresh.url and refresh.delay <= 10 and is_login_url(refresh.url, login_url):
        return _redirect(refresh.url, login_url)
    tree = visible_tree(html)
    forms = login_forms(tree)
    is_wall = any(not is_in_box(form) for form in forms) and _is_about_login(tree, reply.url)
    if not forms and len(text_of(tree)) < _SHORT_TEXT:
        is_notice = not found.links or bool(_DEMAND.search(text_of(tree)))
        is_wall = is_notice and _leads_only_to_login(reply, found, login_url)
    links = (link.text().strip() for link in tree.css("a"))
    invites = bool(forms) or any(map(_LOGIN_WORD.fullmatch, links)) or _DEMAND.search(text_of(tree))
    return Signs(Barrier.LOGIN_FORM if is_wall else None, is_html, False, bool(invites), size)


def is_login_url(url: str, login_url: str | None = None) -> bool:
    parts = urlsplit(url)
    if login_url and origin(url) == origin(login_url):
        named = urlsplit(login_url)
        if parts.path == named.path and named.query in parts.query:
            return True
    names = [(parts.hostname or "").partition(".")[0], *unquote(parts.path).lower().split("/")]
    is_named = any(_LOGIN_NAME.fullmatch(name.partition(";")[0]) for name in names)
    return is_named or bool(_LOGIN_QUERY.search(unquote(parts.query).lower()))


def visible_tree(html: str) -> LexborHTMLParser:
    tree = LexborHTMLParser(html)
    tree.strip_tags(["script", "style", "noscript", "template"])
    return tree


def text_of(tree: LexborHTMLParser) -> str:
    return " ".join(tree.body.text(separator=" ").split()) if tree.body else ""


def login_forms(tree: LexborHTMLParser) -> list[LexborNode]:
    """The password field of each. A form with two of them registers or changes a password."""
    found = []
    for password in tree.css(PASSWORD)[:20]:
        form = next((node for node in _ancestors(password) if node.tag == "form"), None)
        is_new = password.attributes.get("autocomplete") == "new-password"
        if len((form or tree).css(PASSWORD)) == 1 and not is_new:
            found.append(password)
    return found


def is_in_box(node: LexborNode) -> bool:
    """Whether it belongs to the frame that every page has."""
    for each in _ancestors(node):
        if each.tag in ("main", "article", "body"):
            return False
        names = f"{each.attributes.get('id')} {each.attributes.get('class')}"
        if each.tag in ("aside", "nav", "header", "footer", "dialog") or _BOX.search(names):
            return True
    return False


def _ancestors(node: LexborNode) -> list[LexborNode]:
    found: list[LexborNode] = []
    parent = node.parent
    while parent is not None and parent.tag != "html" and len(found) < 100:
        found.append(parent)
        parent = parent.parent
    return found


def _is_about_login(tree: LexborHTMLParser, url: str) -> bool:
    """A page whose login form is its subject, and not something beside the text."""
    text = text_of(tree)
    if any(_LOGIN_WORD.search(node.text()) for node in tree.css("title, h1")):
        return True
    if is_login_url(url) or _DEMAND.search(text):
        return True
    hrefs = (link.attributes.get("href") or "" for link in tree.css("a[href]"))
    leads_on = any(
        href.strip("/#") and not (_ABOUT_LOGGING_IN.search(href) or _LOGIN_WORD.search(href))
        for href in hrefs
    )
    return len(text) < _SHORT_TEXT and not leads_on


def _leads_only_to_login(reply: Document, found: PageLinks, login_url: str | None) -> bool:
    """Whether all its links or scripts lead to a login, as on a notice of an ended session."""
    hrefs = {link.url for link in found.links} or scripted_hrefs(reply.text, in_scripts=True)
    onward = {href for href in hrefs if href.strip("/") not in ("", origin(reply.url))}
    return bool(onward) and all(is_login_url(href, login_url) for href in onward)


def _redirect(target: str | None, login_url: str | None) -> Signs:
    is_to_login = target is not None and is_login_url(target, login_url)
    return Signs(Barrier.LOGIN_REDIRECT if is_to_login else Barrier.REDIRECT, target=target)
