"""Takes a request through Apache's phases, in Apache's order."""

import posixpath
from dataclasses import dataclass, replace

from crawlproj.docroot.authorization import authorize
from crawlproj.docroot.config import FolderConfig
from crawlproj.docroot.folders import Folders
from crawlproj.docroot.headers import robots_tag
from crawlproj.docroot.judgement import Judgement, StatusError, UnknowableError
from crawlproj.docroot.modules import Modules
from crawlproj.docroot.octets import escape, from_file_name, readable, to_file_name
from crawlproj.docroot.redirects import is_redirect
from crawlproj.docroot.request import FileType, Request
from crawlproj.docroot.rewrite import InternalRedirect, Rewriter
from crawlproj.docroot.syntax import Directive

_MAX_INTERNAL_STEPS = 10
_MAX_STEPS_IN_ALL = 500
_PAGE_EXTENSIONS = {"html", "htm"}
_NO_CONFIG = FolderConfig()


@dataclass(slots=True)
class _Step:
    """The browser's request, or one that Apache makes to itself on its behalf."""

    request: Request
    config: FolderConfig = _NO_CONFIG
    rewritten: InternalRedirect | None = None
    cause: Directive | None = None


class Exchange:
    """One request, from the URL to the status."""

    def __init__(self, folders: Folders, modules: Modules) -> None:
        self._folders = folders
        self._modules = modules
        self._steps = 0
        self.doubts: dict[str, Directive] = {}

    def answer(self, request: Request) -> Judgement:
        step = _Step(request)
        try:
            request.aim_at(request.target)
            self._prepare(step)
            while rewritten := step.rewritten:
                previous, step = step, _Step(_redirected(step.request), cause=rewritten.line)
                if step.request.depth > _MAX_INTERNAL_STEPS:
                    step.config = previous.config
                    raise rewritten.line.invalid("the rule rewrites without end")
                step.request.aim_at(rewritten.target)
                self._prepare(step, previous.config)
            return self._deliver(step)
        except StatusError as error:
            return _failure(error, step)

    def _prepare(self, step: _Step, authorized: FolderConfig | None = None) -> None:
        """Everything up to sending the content. May swap the step's request for another file's."""
        request = step.request
        config = step.config = self._configure(request)
        if not request.is_subrequest:
            for rule in config.environment:
                rule.apply(request)
        # Apache checks access once for each configuration, even if the URL has changed.
        if config is not authorized:
            authorize(request, config, self._modules)
        if request.kind is FileType.MISSING and "multiviews" in config.options:
            self._negotiate(step)
            request, config = step.request, step.config
            if step.rewritten:
                # The rules run a second time, and see what their first run left behind.
                request.filename = "redirect:" + step.rewritten.target.partition("?")[0]
        step.rewritten = _rewrite(request, config) or step.rewritten
        request.env |= config.variables
        if config.folder_redirect:
            config.folder_redirect.apply(request)
        for redirect in config.redirects:
            redirect.apply(request)
        if request.kind is FileType.FOLDER and "dir" in self._modules:
            self._find_index(step)
        elif request.kind is FileType.MISSING and not step.rewritten:
            self._fall_back(step)

    def _configure(self, request: Request) -> FolderConfig:
        self._steps += 1
        if self._steps > _MAX_STEPS_IN_ALL:
            raise UnknowableError("the rules lead to too many internal requests")
        site = request.site
        if not request.uri.startswith(site.prefix):
            if request.uri + "/" == site.prefix:
                raise _add_slash(request)
            raise UnknowableError(f"{readable(request.uri)} is outside the root")
        config = self._folders.locate(request, request.uri[len(site.prefix) :])
        request.filename = site.root + request.path
        self.doubts |= config.doubts
        return config.for_request(request)

    def _look_up(self, step: _Step, target: str) -> _Step:
        request = step.request
        if request.depth >= _MAX_INTERNAL_STEPS:
            raise StatusError(500, f"the look-up of {readable(target)} leads back to itself")
        if not target.startswith("/"):
            target = escape(request.uri[: request.uri.rfind("/") + 1]) + target
        if request.query is not None and "?" not in target:
            target += "?" + request.query
        sub = _Step(replace(request, env=dict(request.env), depth=request.depth + 1))
        # [END] does not carry over from a request to its subrequest, or back.
        sub.request.is_subrequest, sub.request.rewriting_ended = True, False
        sub.request.aim_at(target)
        self._prepare(sub, step.config)
        return sub

    def _find_index(self, step: _Step) -> None:
        request, config = step.request, step.config
        if not request.uri.endswith("/"):
            if config.directory_slash is not False:
                raise _add_slash(request)
            return
        if step.rewritten:
            return
        names = config.index_names or []
        refusal = None
        for position, name in enumerate(names, 1):
            try:
                sub = self._look_up(step, name)
            except StatusError as error:
                ends_search = error.status is None or is_redirect(error.status)
                if ends_search or (error.status == 401 and position == len(names)):
                    raise
                refusal = refusal if error.status == 404 else error
                continue
            if sub.request.kind is FileType.FILE:
                if config.index_redirect:
                    raise StatusError(
                        config.index_redirect, "DirectoryIndexRedirect", _url(sub.request)
                    )
                _adopt(step, sub)
                return
        if refusal:
            raise refusal

    def _fall_back(self, step: _Step) -> None:
        line = step.config.fallback
        if line is None or line.arguments[0].lower() == "disabled" or _has_handler(step.config):
            return
        sub = self._look_up(step, line.arguments[0])
        if sub.request.kind is FileType.FILE:
            _adopt(step, sub)
            step.cause = line

    def _negotiate(self, step: _Step) -> None:
        request = step.request
        if "negotiation" not in self._modules:
            return
        folder = request.path[: request.path.rfind("/") + 1]
        stem = to_file_name(request.path.removeprefix(folder)) + "."
        names = sorted(name for name in self._folders.names(folder) or () if name.startswith(stem))
        if not names:
            return
        variants = [name for name in names if _is_variant(name, stem, step.config)]
        # A browser asks for HTML first.
        for name in sorted(variants, key=lambda name: _extension(name) not in _PAGE_EXTENSIONS):
            try:
                sub = self._look_up(
                    step, request.site.prefix + escape(folder + from_file_name(name))
                )
            except StatusError as error:
                if error.status is None:
                    raise
                continue
            if sub.request.kind is FileType.FILE:
                sub.request.path_info = request.path_info
                _adopt(step, sub)
                return
        if len(variants) < len(names):
            raise UnknowableError(
                f"{step.config.options.line} (depends on the server's media types)"
            )
        raise StatusError(404, f"{step.config.options.line} (no variant may be served)")

    def _deliver(self, step: _Step) -> Judgement:
        request, config = step.request, step.config
        is_listing = request.kind is FileType.FOLDER
        if is_listing:
            self._check_listing(config)
        elif request.kind is FileType.MISSING or (
            request.path_info and not config.accept_path_info
        ):
            after = f", after {step.cause}" if step.cause else ""
            raise StatusError(404, f"no such file{after}", absent=not after)
        elif config.handler == "type-map" or (
            config.type_map_extensions and _extension(request.path) in config.type_map_extensions
        ):
            raise UnknowableError("type maps are not read")
        reason = str(step.cause) if step.cause else "no rule refuses it"
        return Judgement(
            200,
            "; ".join((reason, *config.remarks)),
            _shown_path(request),
            listing=is_listing,
            robots=robots_tag(config.robots, request) if config.robots else "",
        )

    def _check_listing(self, config: FolderConfig) -> None:
        if "autoindex" not in self._modules or _has_handler(config):
            raise StatusError(404, "the folder has no index file", no_index=True)
        if "indexes" not in config.options:
            raise StatusError(403, "the folder has no index file and no listing", no_index=True)


def _rewrite(request: Request, config: FolderConfig) -> InternalRedirect | None:
    rewriting = config.rewriting
    if rewriting is None or not rewriting.enabled or request.rewriting_ended:
        return None
    if request.path + "/" == rewriting.folder and "allownoslash" not in (rewriting.options or ()):
        return None
    if "followsymlinks" not in config.options and "symlinksifownermatch" not in config.options:
        raise StatusError(403, f"{config.options.line} (rewriting needs FollowSymLinks)")
    return Rewriter(rewriting, request).run()


def _adopt(step: _Step, sub: _Step) -> None:
    """Serves the subrequest's file in place of the one that was asked for."""
    sub.request.is_subrequest, sub.request.depth = step.request.is_subrequest, step.request.depth
    sub.request.rewriting_ended = step.request.rewriting_ended
    step.request, step.config, step.rewritten = sub.request, sub.config, sub.rewritten
    step.cause = sub.cause or step.cause


def _redirected(request: Request) -> Request:
    env = {f"redirect_{name}": value for name, value in request.env.items()}
    return replace(request, env=env | {"redirect_status": "200"}, depth=request.depth + 1)


def _is_variant(name: str, stem: str, config: FolderConfig) -> bool:
    """MultiViews takes a file that has a media type and adds only meaningful extensions."""
    typed = _PAGE_EXTENSIONS | config.typed_extensions
    added = set(name[len(stem) :].lower().split("."))
    has_type = not typed.isdisjoint(name.lower().split(".")[1:])
    return has_type and added <= typed | config.variant_extensions


def _has_handler(config: FolderConfig) -> bool:
    return config.handler not in (None, "none")


def _extension(name: str) -> str:
    return posixpath.splitext(name)[1][1:].lower()


def _url(request: Request, suffix: str = "") -> str:
    query = "" if request.query is None else "?" + request.query
    return request.site.origin + escape(request.uri) + suffix + query


def _add_slash(request: Request) -> StatusError:
    return StatusError(301, "a folder's URL ends in a slash", _url(request, "/"))


def _shown_path(request: Request) -> str:
    if request.kind is FileType.FOLDER and request.path:
        return to_file_name(request.path.removesuffix("/") + "/")
    return to_file_name(request.path)


def _failure(error: StatusError, step: _Step) -> Judgement:
    request = step.request
    path = _shown_path(request) + to_file_name(request.path_info)
    if error.status and (document := step.config.error_urls.get(error.status)):
        url, line = document
        return Judgement(302, f"{line} (for {error.reason})", path, _as_text(url))
    location = error.location and _as_text(error.location)
    return Judgement(
        error.status,
        error.reason,
        path,
        location,
        no_index=error.no_index,
        dangling=error.dangling,
        absent=error.absent,
    )


def _as_text(url: str) -> str:
    return escape(url, "%?#[]")
