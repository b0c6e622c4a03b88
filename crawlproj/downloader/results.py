"""Turns what Scrapy's downloader gives back into the plain packages' terms."""

from collections.abc import Iterator
from typing import cast

from OpenSSL import SSL
from scrapy import Request, exceptions
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.http import Response
from service_identity import CertificateError, VerificationError
from twisted.internet.error import ConnectError
from twisted.python.failure import Failure

from crawlproj.documents.document import Document
from crawlproj.web.fault import DROPPED, NO_VALID_RESPONSE, Fault, FaultKind

HEADERS_TOO_LARGE = Fault(FaultKind.OTHER, "the headers are larger than 256 KiB")

_UNTRUSTED = Fault(FaultKind.CONNECT, "the certificate is expired or not from a trusted issuer")
_REFUSED = Fault(FaultKind.CONNECT, "connection refused", may_lack_tls=True)


class HeadersTooLargeError(Exception):
    pass


_KNOWN: list[tuple[type[Exception] | tuple[type[Exception], ...], Fault]] = [
    (exceptions.IgnoreRequest, DROPPED),  # by a user's middleware
    (exceptions.DownloadTimeoutError, Fault(FaultKind.TIMEOUT, "timed out")),
    (exceptions.CannotResolveHostError, Fault(FaultKind.CONNECT, "host name not found")),
    (exceptions.DownloadConnectionRefusedError, _REFUSED),
    (exceptions.ResponseDataLossError, Fault(FaultKind.OTHER, "the response broke off")),
    (exceptions.DownloadCancelledError, Fault(FaultKind.TOO_LARGE, "larger than DOWNLOAD_MAXSIZE")),
    (HeadersTooLargeError, HEADERS_TOO_LARGE),
    (
        (VerificationError, CertificateError),
        Fault(FaultKind.CONNECT, "the certificate is for another host"),
    ),
]


class RequestRefusedError(exceptions.IgnoreRequest):
    """One of our middlewares gave a request up, for a cause that it can name."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message)
        self.fault = fault


def document_of(response: Response) -> Document:
    headers = {
        name.decode("latin-1").lower(): [value.decode("latin-1") for value in values]
        for name, values in dict.items(response.headers)  # Scrapy's own looks each name up again
    }
    passed = response.request.meta.get("redirect_urls") if response.request else None
    requested_url, is_rendered = (passed or [""])[0], "rendered" in response.flags
    return Document(
        response.url, response.status, headers, response.body, requested_url, is_rendered
    )


def request_of(failure: Failure) -> Request:
    """Scrapy attaches the request to the failure that it gives an errback."""
    return cast(Request, vars(failure)["request"])


def fault_of(error: BaseException | None) -> Fault:
    if isinstance(error, RequestRefusedError):
        return error.fault
    for cause in _with_causes(error):
        for kind, fault in _KNOWN:
            if isinstance(cause, kind):
                return fault
        if isinstance(cause, SSL.Error) and cause.args and isinstance(cause.args[0], list):
            # OpenSSL's queue of errors, each as (library, function, reason).
            reason = next((each[2] for each in cause.args[0]), "no reason given")
            tls_failed = Fault(FaultKind.CONNECT, f"TLS failed ({reason})", may_lack_tls=True)
            return _UNTRUSTED if reason == "certificate verify failed" else tls_failed
    if isinstance(error, exceptions.DownloadFailedError):
        return NO_VALID_RESPONSE
    if isinstance(error, ConnectError | TunnelError):
        return Fault(FaultKind.CONNECT, f"cannot connect: {error}")
    return Fault(FaultKind.OTHER, str(error) or type(error).__name__)


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    """Scrapy wraps Twisted's exception, which lists the failures behind it."""
    if error is not None:
        yield error
        yield from _with_causes(error.__cause__)
        for failure in getattr(error, "reasons", ()):
            yield from _with_causes(getattr(failure, "value", None))
