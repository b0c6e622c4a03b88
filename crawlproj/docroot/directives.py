"""The table of one-line directives that change an answer."""

from collections.abc import Callable
from dataclasses import dataclass

from crawlproj.docroot.config import FolderConfig
from crawlproj.docroot.environment import EnvironmentRule
from crawlproj.docroot.expressions import leading_integer
from crawlproj.docroot.headers import parse_header
from crawlproj.docroot.host_access import HostAccess
from crawlproj.docroot.redirects import STATUS_WORDS, STATUSES, Redirect, is_redirect, is_url
from crawlproj.docroot.requirements import Requirement
from crawlproj.docroot.rewrite_rules import Rewriting
from crawlproj.docroot.syntax import Directive


@dataclass(frozen=True, slots=True)
class DirectiveScope:
    """Where in an access file a line stands."""

    config: FolderConfig
    folder: str | None
    """None inside <Files> and <If>."""
    methods: frozenset[str] | None = None
    """What an enclosing <Limit> or <LimitExcept> covers."""
    container: Requirement | None = None

    @property
    def covers_get(self) -> bool:
        return self.methods is None or "GET" in self.methods


def _host_access(line: Directive, scope: DirectiveScope) -> None:
    # Even a line meant for other methods discards the parent's rules.
    access = scope.config.host_access = scope.config.host_access or HostAccess()
    (access if scope.covers_get else HostAccess()).read(line)


def _rewrite(line: Directive, scope: DirectiveScope) -> None:
    scope.config.rewriting = scope.config.rewriting or Rewriting(scope.folder)
    scope.config.rewriting.read(line)


def _redirect(line: Directive, scope: DirectiveScope) -> None:
    redirect = Redirect(line)
    if redirect.covers_folder:
        scope.config.folder_redirect = redirect
    else:
        scope.config.redirects.append(redirect)


def _environment(line: Directive, scope: DirectiveScope) -> None:
    scope.config.environment.append(EnvironmentRule(line))


def _header(line: Directive, scope: DirectiveScope) -> None:
    if header := parse_header(line):
        scope.config.robots.append(header)


def _options(line: Directive, scope: DirectiveScope) -> None:
    scope.config.options = scope.config.options.after(line)


def _directory_index(line: Directive, scope: DirectiveScope) -> None:
    names = line.arguments
    disabled = [name.lower() for name in names] == ["disabled"]
    scope.config.index_names = [] if disabled else (scope.config.index_names or []) + names


def _index_redirect(line: Directive, scope: DirectiveScope) -> None:
    word = line.take(1, 1)[0].lower()
    status = {"on": 302, "off": 0, **STATUS_WORDS}.get(word, leading_integer(word))
    if word != "off" and not is_redirect(status):
        raise line.invalid("not a redirect status")
    scope.config.index_redirect = status


def _fallback(line: Directive, scope: DirectiveScope) -> None:
    line.take(1, 1)
    scope.config.fallback = line


def _error_document(line: Directive, scope: DirectiveScope) -> None:
    code, target = line.take(2, 2)
    status = leading_integer(code)
    if status not in STATUSES:
        raise line.invalid("unknown status")
    if target.count("%{") > target.count("}"):
        raise line.invalid("incomplete expression")
    if " " in target or not is_url(target):
        scope.config.error_urls[status] = None
    elif status != 401:
        scope.config.error_urls[status] = (target, line)


def _extensions(line: Directive) -> set[str]:
    return {word.lower().removeprefix(".") for word in line.take(2)[1:]}


def _add_type(line: Directive, scope: DirectiveScope) -> None:
    scope.config.typed_extensions |= _extensions(line)


def _add_variant(line: Directive, scope: DirectiveScope) -> None:
    scope.config.variant_extensions |= _extensions(line)


def _set_variable(line: Directive, scope: DirectiveScope) -> None:
    name, *value = line.take(1, 2)
    scope.config.variables[name.lower()] = "".join(value)


def _add_handler(line: Directive, scope: DirectiveScope) -> None:
    extensions = _extensions(line)
    if line.arguments[0].lower() == "type-map":
        scope.config.type_map_extensions |= extensions


Reader = Callable[[Directive, DirectiveScope], None]


def _store(field: str, value: Callable[[Directive], object]) -> Reader:
    return lambda line, scope: setattr(scope.config, field, value(line))


def _word(line: Directive) -> str:
    return line.take(1, 1)[0].lower()


DIRECTIVES: dict[str, tuple[str, Reader]] = {
    name.lower(): (module, reader)
    for names, module, reader in (
        ("Order Allow Deny Satisfy", "access_compat", _host_access),
        ("RewriteEngine RewriteBase RewriteOptions RewriteCond RewriteRule", "rewrite", _rewrite),
        ("Redirect RedirectMatch RedirectPermanent RedirectTemp", "alias", _redirect),
        ("SetEnvIf SetEnvIfNoCase SetEnvIfExpr", "setenvif", _environment),
        ("BrowserMatch BrowserMatchNoCase", "setenvif", _environment),
        ("Header RequestHeader", "headers", _header),
        ("Options", "core", _options),
        ("ErrorDocument", "core", _error_document),
        ("SetHandler", "core", _store("handler", _word)),
        (
            "AcceptPathInfo",
            "core",
            _store("accept_path_info", lambda line: line.choice("on", "off", "default") == "on"),
        ),
        ("AddType", "mime", _add_type),
        ("AddLanguage AddCharset", "mime", _add_variant),
        ("SetEnv", "env", _set_variable),
        ("AddHandler", "mime", _add_handler),
        ("DirectoryIndex", "dir", _directory_index),
        ("DirectoryIndexRedirect", "dir", _index_redirect),
        ("DirectorySlash", "dir", _store("directory_slash", Directive.flag)),
        ("FallbackResource", "dir", _fallback),
        ("AuthType", "authn_core", _store("auth_type", _word)),
        ("AuthName", "authn_core", _store("auth_name", _word)),
        (
            "AuthMerging",
            "authz_core",
            _store("auth_merging", lambda line: line.choice("off", "and", "or")),
        ),
        ("SSLRequireSSL", "ssl", _store("ssl_required", lambda line: line)),
    )
    for name in names.split()
}
