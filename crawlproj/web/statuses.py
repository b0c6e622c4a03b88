"""What HTTP statuses mean to a crawler."""

from http import HTTPStatus


def is_transient_status(status: int) -> bool:
    """The server cannot answer now, which says nothing of the page."""
    return status >= 500 or status in (408, 429)


def describe_status(status: int) -> str:
    try:
        return f"{HTTPStatus(status).phrase} ({status})"
    except ValueError:
        return f"status {status}"
