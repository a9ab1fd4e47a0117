"""A real SMTP server on loopback, which keeps what it is sent."""

import asyncio
import email
import email.policy
import socket
import threading
from collections import defaultdict

import pytest
from aiosmtpd.smtp import SMTP, AuthResult


class Mailbox:
    """`url` is its Apprise target. Set `answer` to an SMTP error to refuse mail, or fill `unknown`.

    With `tls` it takes mail only after STARTTLS, or with `implicit_tls` from the first byte.
    With `login` it takes mail only from that user and password.
    """

    def __init__(self, tls=None, login=None, *, implicit_tls=None, **options):
        self.login = login
        if tls:
            options |= {"tls_context": tls, "require_starttls": True}
        if login:  # aiosmtpd knows only of the encryption that it has started itself.
            options |= {"authenticator": self._authenticate, "auth_required": not implicit_tls}
            options |= {"auth_require_tls": not implicit_tls}
        self._implicit_tls = implicit_tls
        self.messages = []
        self.answer = "250 OK"
        self.unknown = set()  # Addresses that it refuses.
        self.subjects = defaultdict(list)  # By the address that they reached.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._options = options
        self._stopping = asyncio.Event()
        self.port = self._socket.getsockname()[1]
        self.url = f"mailto://127.0.0.1:{self.port}?from=sitesift@example.com&to=reader@example.com"

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def _serve(self):
        """All in its own thread, since Playwright runs a loop in that of the test."""

        def session():
            return SMTP(self, hostname="localhost", loop=self._loop, **self._options)

        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:  # Ends the sessions that stay open.
            server = runner.run(self._loop.create_server(session, sock=self._socket, ssl=self._implicit_tls))
            runner.run(self._stopping.wait())
            server.close()

    def _authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(
            success=(given.login.decode(), given.password.decode()) == self.login, handled=False
        )

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.unknown:
            return "550 5.1.1 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.answer.startswith("250"):
            self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            for address in envelope.rcpt_tos:
                self.subjects[address].append(self.messages[-1]["Subject"])
        return self.answer


@pytest.fixture
def mailbox():
    with Mailbox() as mailbox:
        yield mailbox
