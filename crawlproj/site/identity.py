"""When two URLs are the same page."""

import re

_TRACKING = re.compile(
    r"(?:utm_\w+|(?:fb|g|d|y|tt|tw|ms)cl(?:k)?id|[gw]braid|gad_source|gclsrc|srsltid|igshid"
    r"|mc_[ce]id|_g[al]|_hsenc|_hsmi|mkt_tok|(?:pk|mtm)_(?:campaign|kwd|source|medium)"
    r"|phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)(?:=|$)"
    r"|sess(?:ion)?id=(?!\d{1,4}$)"
    # These may also number a story or a talk, so the value must look like a token.
    r"|(?:s|sid|session|session_id|sess)=(?=[\w,-]*\d)(?=[\w,-]*[a-z])(?:[0-9a-z]{16,}|[0-9a-f-]{36})$",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(
    r";(?:jsessionid|phpsessid|sessionid)=[^/;]*|/\(S\(\w{24}\)\)", re.IGNORECASE
)
_INDEX_FILE = re.compile(
    r"(?<=/)(?:index\.(?:s?html?|php|cgi|jsp|aspx?)|[Dd]efault\.(?:aspx?|htm))$"
)


def clean(url: str) -> str:
    """The URL to request: without tracking and session parameters."""
    if "?" not in url and ";" not in url and "(" not in url:
        return url
    address, _, query = url.partition("?")
    kept = "&".join(part for part in query.split("&") if part and not _TRACKING.match(part))
    return _PATH_SESSION.sub("", address) + (f"?{kept}" if kept else "")


def page_key(url: str) -> str:
    """Equal for URLs that differ in scheme, index file name or parameter order."""
    address, mark, query = clean(url).partition("://")[2].partition("?")
    parameters = sorted(query.split("&"), key=lambda part: part.partition("=")[0])
    return _INDEX_FILE.sub("", address) + mark + "&".join(parameters)
