"""Turns what Scrapy's downloader gives back into the plain packages' terms."""

import re
from typing import cast

from scrapy import Request, exceptions
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlproj.documents.document import Document
from crawlproj.web.fault import DROPPED, NO_VALID_RESPONSE, Fault, FaultKind

HEADERS_TOO_LARGE = Fault(FaultKind.OTHER, "the headers are larger than 256 KiB")

_TLS_REASON = re.compile(r"'SSL routines', '[^']*', '([^']+)'")
_KNOWN: list[tuple[type[Exception], Fault]] = [
    (exceptions.DownloadTimeoutError, Fault(FaultKind.TIMEOUT, "timed out")),
    (exceptions.CannotResolveHostError, Fault(FaultKind.CONNECT, "host name not found")),
    (exceptions.DownloadConnectionRefusedError, Fault(FaultKind.CONNECT, "connection refused")),
    (exceptions.ResponseDataLossError, Fault(FaultKind.OTHER, "the response broke off")),
    (exceptions.DownloadCancelledError, Fault(FaultKind.TOO_LARGE, "larger than DOWNLOAD_MAXSIZE")),
]


class RequestRefusedError(exceptions.IgnoreRequest):
    """One of our middlewares gave a request up, for a cause that it can name."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message)
        self.fault = fault


def document_of(response: Response) -> Document:
    headers = {
        name.decode("latin-1").lower(): [value.decode("latin-1") for value in values]
        for name, values in response.headers.items()
    }
    return Document(response.url, response.status, headers, response.body)


def request_of(failure: Failure) -> Request:
    """Scrapy attaches the request to the failure that it gives an errback."""
    return cast(Request, vars(failure)["request"])


def fault_of(error: BaseException | None) -> Fault:
    if isinstance(error, RequestRefusedError):
        return error.fault
    if isinstance(error, exceptions.IgnoreRequest):  # a user's middleware does not want it
        return DROPPED
    for kind, fault in _KNOWN:
        if isinstance(error, kind):
            return fault
    # Scrapy and Twisted tell the remaining causes apart only in their messages.
    text = str(error)
    if HEADERS_TOO_LARGE.message in text:
        return HEADERS_TOO_LARGE
    if "certificate verify failed" in text:
        return Fault(FaultKind.CONNECT, "the certificate is expired or not from a trusted issuer")
    if "VerificationError" in text or "CertificateError" in text:
        return Fault(FaultKind.CONNECT, "the certificate is for another host")
    if tls := _TLS_REASON.search(text):
        return Fault(FaultKind.CONNECT, f"TLS failed ({tls[1]})")
    if isinstance(error, exceptions.DownloadFailedError):
        return NO_VALID_RESPONSE
    if type(error).__name__ in ("ConnectError", "NoRouteError", "TunnelError"):
        return Fault(FaultKind.CONNECT, f"cannot connect: {text}")
    return Fault(FaultKind.OTHER, text or type(error).__name__)
