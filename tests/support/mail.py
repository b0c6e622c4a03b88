"""An SMTP server on loopback that keeps what it is sent."""

import asyncio
import threading
from email import message_from_bytes, policy

from aiosmtpd.smtp import SMTP, AuthResult


class Mailbox:
    """Set `refusing` to turn mail away. `starttls` and `tls` are server SSL contexts."""

    host = "127.0.0.1"

    def __init__(self, *, login=None, starttls=None, tls=None):
        self.messages = []
        self.recipients = []
        self.refusing = False
        self._loop = asyncio.new_event_loop()

        def authenticate(server, session, envelope, mechanism, given):
            known = (given.login.decode(), given.password.decode()) == login
            return AuthResult(success=known, handled=False)

        def session():
            return SMTP(
                self,
                hostname="mail.test",
                tls_context=starttls,
                authenticator=authenticate,
                auth_required=bool(login),
                auth_require_tls=bool(starttls),
                loop=self._loop,
            )

        listening = self._loop.create_server(session, self.host, 0, ssl=tls)
        self._server = self._loop.run_until_complete(listening)
        self.port = self._server.sockets[0].getsockname()[1]
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.refusing:
            return "451 Try again later"
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        self.recipients.append(envelope.rcpt_tos)
        return "250 OK"

    def __enter__(self):
        return self

    def __exit__(self, *error):
        asyncio.run_coroutine_threadsafe(self._end_sessions(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _end_sessions(self):
        self._server.close()
        sessions = asyncio.all_tasks() - {asyncio.current_task()}
        for session in sessions:
            session.cancel()
        await asyncio.gather(*sessions, return_exceptions=True)
