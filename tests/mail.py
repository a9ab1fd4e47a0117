"""A real SMTP server on loopback, which keeps what it is sent."""

import asyncio
import email
import email.policy
import threading
from collections import defaultdict

import pytest
from aiosmtpd.smtp import SMTP


class Mailbox:
    """`url` is its Apprise target. Set `answer` to an SMTP error to refuse mail, or fill `unknown`."""

    def __init__(self):
        self.messages = []
        self.answer = "250 OK"
        self.unknown = set()  # Addresses that it refuses.
        self.subjects = defaultdict(list)  # By the address that they reached.
        self._loop = asyncio.new_event_loop()
        listening = self._loop.create_server(
            lambda: SMTP(self, hostname="localhost", loop=self._loop), "127.0.0.1", 0
        )
        self._server = self._loop.run_until_complete(listening)
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"mailto://127.0.0.1:{self.port}?from=sitesift@example.com&to=reader@example.com"

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._server.close()
        with asyncio.Runner(loop_factory=lambda: self._loop):  # Ends the sessions that are still open.
            pass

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
