"""Apprise's log of a failure becomes one plain line."""

import pytest

from sitesift.notify.reasons import reason_in

MAIL = 'Connection error while submitting email to "example.com"'


@pytest.mark.parametrize(
    ("warning", "detail", "reason"),
    [
        ("Failed: Gone., error=410.", "Response Details:\r\nb'{}'", "Failed: Gone, error=410"),
        ("Failed.", f"Response Details:\r\n{'Café is shut'.encode()!r}", "Failed: Café is shut"),
        (
            "Failed.",
            "Socket Exception: Pool(Error('[Errno 111] Connection refused'))",
            "Failed: Connection refused",
        ),
        (
            MAIL,
            "Socket Exception: [Errno 111] Connection refused",
            "no connection to the mail server: Connection refused",
        ),
        (
            MAIL,
            "Socket Exception: [SSL: CERTIFICATE_VERIFY_FAILED] certificate has expired (_ssl.c:1006)",
            "no connection to the mail server: certificate has expired",
        ),
        (
            MAIL,
            "Socket Exception: Connection unexpectedly closed: timed out",
            "the connection timed out: check the server and the port. Port 465 needs SSL/TLS",
        ),
        (
            MAIL,
            """Socket Exception: (421, b"It's timed out")""",
            "the mail server refused the mail: 421 It's timed out",
        ),
    ],
)
def test_a_reason_has_nothing_of_pythons(warning, detail, reason):
    assert reason_in([("WARNING", warning), ("DEBUG", detail)]) == reason
