from scrapy import Request

from crawlproj.web.credentials import Credentials


class CredentialsMiddleware:
    """Sends the `Credentials` in a request's meta to their own origin and to no other."""

    def process_request(self, request: Request) -> None:
        credentials: Credentials | None = request.meta.get("credentials")
        if credentials is None:
            return
        for name, value in credentials.headers.items():
            if credentials.belong_to(request.url):
                request.headers[name] = value
            else:
                request.headers.pop(name, None)  # left from before a redirect
