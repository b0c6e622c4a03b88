"""Directives that decide nothing about access, and the mistakes in them that fail a folder."""

import re

from crawlproj.docroot.modules import Modules
from crawlproj.docroot.syntax import Directive

# After the colon: how many arguments, where "+" means "or more"; or "flag" for On and Off.
_HARMLESS_BY_MODULE = {
    "core": """AddDefaultCharset:1 CGIMapExtension:2 CGIPassAuth:flag CGIVar:2 ContentDigest:flag
        DefaultType:1 EnableMMAP:1 EnableSendfile:1 FileETag:0+ ForceType:1 LimitRequestBody:1
        LimitXMLRequestBody:1 QualifyRedirectURL:flag RLimitCPU:1+ RLimitMEM:1+ RLimitNPROC:1+
        ServerSignature:1 SetInputFilter:1 SetOutputFilter:1""",
    "auth_basic": """AuthBasicAuthoritative:flag AuthBasicFake:1+ AuthBasicProvider:1+
        AuthBasicUseDigestAlgorithm:1""",
    "authn_file": "AuthUserFile:1",
    "authz_core": "AuthzSendForbiddenOnFailure:flag",
    "authz_groupfile": "AuthGroupFile:1",
    "autoindex": """AddAlt:2+ AddAltByEncoding:2+ AddAltByType:2+ AddDescription:2+ AddIcon:2+
        AddIconByEncoding:2+ AddIconByType:2+ DefaultIcon:1 HeaderName:1 IndexHeadInsert:1
        IndexIgnore:1+ IndexIgnoreReset:flag IndexOptions:0+ IndexOrderDefault:2
        IndexStyleSheet:1 ReadmeName:1""",
    "dir": "DirectoryCheckHandler:flag",
    "env": "PassEnv:1+ UnsetEnv:1+",
    "expires": "ExpiresActive:flag ExpiresByType:2 ExpiresDefault:1",
    "filter": """AddOutputFilterByType:2+ FilterChain:1+ FilterDeclare:1-2 FilterProtocol:2-3
        FilterProvider:3""",
    "mime": """AddEncoding:2+ AddInputFilter:2+ AddOutputFilter:2+
        DefaultLanguage:1 MultiviewsMatch:1+ RemoveCharset:1+ RemoveEncoding:1+ RemoveHandler:1+
        RemoveInputFilter:1+ RemoveLanguage:1+ RemoveOutputFilter:1+ RemoveType:1+""",
    "negotiation": "ForceLanguagePriority:1+ LanguagePriority:1+",
}
_HARMLESS = {
    name.lower(): (module, shape)
    for module, entries in _HARMLESS_BY_MODULE.items()
    for name, shape in (entry.split(":") for entry in entries.split())
}
# How the harmless directives of modules beyond the usual ones begin.
_OTHER_MODULES = {
    "php": ("php_value", "php_flag"),
    "suphp": ("suphp_",),
    "lsapi": ("lsapi_",),
    "fcgid": ("fcgid", "fcgiwrapper"),
    "actions": ("action",),
    "auth_digest": ("authdigest",),
    "authn_dbm": ("authdbm",),
    "authnz_ldap": ("authldap",),
    "brotli": ("brotli",),
    "cache": ("cachelookup", "cacheenable", "cachedisable", "cacheignore", "cachestore"),
    "charset_lite": ("charsetdefault", "charsetoptions", "charsetsourceenc"),
    "gzip": ("mod_gzip_",),
    "http2": ("h2push", "h2earlyhint"),
    "include": ("xbithack", "ssi"),
    "pagespeed": ("modpagespeed",),
    "security": ("secfilterengine", "secfilterscanpost", "secruleengine", "secruleremove"),
    "speling": ("checkspelling", "checkcaseonly", "checkbasenamematch"),
    "ssl": ("ssloptions", "sslciphersuite", "sslrenegbuffersize", "sslusername"),
    "substitute": ("substitute",),
    "xsendfile": ("xsendfile",),
}
_SERVER_ONLY = frozenset(
    """<directory <directorymatch <location <locationmatch <virtualhost accessfilename alias
    aliasmatch allowencodedslashes allowoverride allowoverridelist customlog define
    deflatecompressionlevel documentroot errorlog hostnamelookups include includeoptional keepalive
    listen loadmodule loglevel php_admin_flag php_admin_value proxypass proxypassreverse rewritelog
    rewriteloglevel rewritemap scriptalias serveradmin serveralias servername servertokens timeout
    traceenable userdir""".split()
)
_ALLOWED_WORDS = {
    "enablemmap": "on|off",
    "enablesendfile": "on|off",
    "fileetag": "none|all|[-+]?(inode|size|l?mtime|lastmodified|digest)",
    "forcelanguagepriority": "none|prefer|fallback",
    "indexoptions": (
        "none|[-+]?(addaltclass|fancyindexing|foldersfirst|htmltable|iconsarelinks|ignorecase"
        "|ignoreclient|scanhtmltitles|showforbidden|trackmodified|useolddateformat|versionsort"
        "|xhtml|suppress(columnsorting|description|htmlpreamble|icon|lastmodified|rules|size)"
        "|(icon(height|width)|namewidth|descriptionwidth)(=.*)?|(charset|type)=.*)"
    ),
    "indexorderdefault": "ascending|descending|name|date|size|description",
    "limitrequestbody": r"\+?[0-9]+[a-z]*",
    "multiviewsmatch": "any|negotiatedonly|filters|handlers",
    "serversignature": "on|off|email",
}
_EXPIRY = re.compile(
    r"(?-i:[AM]).*|(?:[am]|now)\S*(?:\s+p\S*)?(?:\s+[0-9]\S*\s+(?:[ywdhs]|m[oi])\S*)*\s*",
    re.IGNORECASE,
)
_ABOUT_ACCESS = re.compile(
    r"order|allow|deny|satisfy|require|auth\w*|setenvif(nocase|expr)?|browsermatch(nocase)?"
    r"|<(require(all|any|none)|files(match)?|limit(except)?|ifmodule)"
)


def is_about_access(line: Directive) -> bool:
    return _ABOUT_ACCESS.fullmatch(line.name) is not None


def is_harmless(line: Directive, modules: Modules) -> bool:
    """Raises for a line that Apache refuses. False if an unfamiliar module may define it."""
    if line.name in _HARMLESS:
        module, shape = _HARMLESS[line.name]
        require_module(line, module, modules)
        _check_arguments(line, shape)
        if modules.all_familiar:
            _check_providers(line)
        return True
    if line.name in _SERVER_ONLY:
        raise line.invalid("not allowed in an access file")
    for module, beginnings in _OTHER_MODULES.items():
        if line.name.startswith(beginnings) and modules.may_have(module):
            return True
    if modules.all_familiar or not re.fullmatch(r"<?\w+", line.name, re.ASCII):
        raise line.invalid("unknown directive")
    return False


def module_of_harmless(name: str) -> str | None:
    return _HARMLESS[name][0] if name in _HARMLESS else None


def require_module(line: Directive, module: str, modules: Modules) -> None:
    if modules.exact and module not in modules:
        raise line.invalid(f"mod_{module} is not loaded")


def _check_providers(line: Directive) -> None:
    if line.name == "authbasicprovider" and set(line.arguments) != {"file"}:
        raise line.invalid("unknown provider")
    if line.name == "addoutputfilterbytype":
        filters = set(line.arguments[0].lower().split(";"))
        if not filters <= {"deflate", "inflate"}:
            raise line.invalid("unknown filter")


def _check_arguments(line: Directive, shape: str) -> None:
    if shape == "flag":
        line.flag()
        return
    arguments = line.take(int(shape[0]), None if shape.endswith("+") else int(shape[-1]))
    if line.name.startswith("expires") and not _EXPIRY.fullmatch(arguments[-1]):
        raise line.invalid("bad expiry time")
    if line.name == "expiresbytype" and "/" not in arguments[0]:
        raise line.invalid("not a media type")
    allowed = _ALLOWED_WORDS.get(line.name)
    if allowed and not all(re.fullmatch(allowed, word, re.IGNORECASE) for word in arguments):
        raise line.invalid("bad argument")
