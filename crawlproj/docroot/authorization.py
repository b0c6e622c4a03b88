"""Combines Order, Allow and Deny with Require into one decision."""

from crawlproj.docroot.config import FolderConfig
from crawlproj.docroot.judgement import StatusError
from crawlproj.docroot.modules import Modules
from crawlproj.docroot.request import Request
from crawlproj.docroot.requirements import Access


def authorize(request: Request, config: FolderConfig, modules: Modules) -> None:
    """Raises StatusError unless the visitor is let in."""
    if config.ssl_required and request.variable("HTTPS", config.ssl_required) != "on":
        raise StatusError(403, str(config.ssl_required))
    if config.host_access:
        refusal = config.host_access.refusal(request)
        if config.host_access.satisfy_any:
            if refusal is None:
                return
        elif refusal:
            raise StatusError(403, str(refusal))
    if config.requirement is None:
        if config.auth_type not in (None, "none"):
            raise StatusError(500, "AuthType is set, but AuthMerging Off has left no Require line")
        return
    access, line = config.requirement.decide(request)
    if access is Access.GRANTED:
        return
    if access is not Access.NEEDS_USER:
        raise StatusError(403, str(line))
    if config.auth_type in (None, "none") or not modules.may_have(f"auth_{config.auth_type}"):
        raise line.invalid("no usable AuthType is set")
    if config.auth_name is None:
        raise line.invalid("no AuthName is set")
    raise StatusError(401, str(line))
