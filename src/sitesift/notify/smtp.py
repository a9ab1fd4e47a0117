"""Mail with a text part of our own. Apprise would make one by stripping the HTML of its marks and links."""

import smtplib
from base64 import b64encode
from email import message_from_string
from typing import Any, cast

from apprise import NotifyFormat
from apprise.plugins.email import NotifyEmail
from apprise.plugins.email.base import PGPMode
from apprise.plugins.email.smtp import SMTP_EXCEPTIONS, AppriseSMTPController

from sitesift.notify.mail_addresses import with_apostrophe

_AUTHENTICATED, _GO_ON = 235, 334


class _Connection(AppriseSMTPController):
    """smtplib logs in with ASCII only, though a user or a password may be any UTF-8 (RFC 4616)."""

    def __enter__(self) -> AppriseSMTPController:
        user, password = self.user, self.password
        if not (user and password) or (user + password).isascii():
            return super().__enter__()
        self.password = None
        super().__enter__()
        try:
            _log_in(cast(smtplib.SMTP, self._socket), user, password)
        except SMTP_EXCEPTIONS:
            self.__exit__(None, None, None)
            raise
        return self


def _log_in(smtp: smtplib.SMTP, user: str, password: str) -> None:
    smtp.ehlo_or_helo_if_needed()
    has_plain = "PLAIN" in smtp.esmtp_features.get("auth", "").upper().split()
    code, reply = smtp.docmd("AUTH", "PLAIN" if has_plain else "LOGIN")
    for answer in [f"\0{user}\0{password}"] if has_plain else [user, password]:
        if code == _GO_ON:
            code, reply = smtp.docmd(b64encode(answer.encode()).decode())
    if code != _AUTHENTICATED:
        raise smtplib.SMTPAuthenticationError(code, reply)


class MultipartMail(NotifyEmail):
    """Set `text` before sending HTML. It logs failures in Apprise's words, which `refusals` reads."""

    text = ""

    def __init__(self, **parsed: Any) -> None:
        super().__init__(**parsed)  # type: ignore[no-untyped-call]
        source = " ".join([parsed["from_addr"], *parsed["targets"]])
        self.from_addr: Any = with_apostrophe(self.from_addr, source)
        self.targets: list[Any] = [with_apostrophe(entry, source) for entry in self.targets]

    def send(self, body: str, title: str = "", *args: Any, **kwargs: Any) -> bool:
        # A part that is signed or encrypted cannot be replaced.
        if not (self.text and self.targets) or self.pgp_mode != PGPMode.NONE:
            return bool(super().send(body, title, *args, **kwargs))  # type: ignore[no-untyped-call]
        mails = self.prepare_emails(
            title,
            body,
            self.from_addr,
            self.targets,
            reply_to=self.reply_to,
            smtp_host=self.smtp_host,
            notify_format=NotifyFormat.HTML,
            attach=kwargs.get("attach"),
            headers={"X-Application": self.app_id, **self.headers},
            names=self.names,
            tzinfo=self.tzinfo,
        )
        login = self.secure_mode, self.user, self.password, self.verify_certificate
        connection: tuple[Any, ...] = self.smtp_host, self.port, *login, self.socket_connect_timeout
        try:
            with _Connection(*connection) as smtp:
                refused = [
                    mail.recipient
                    for mail in mails
                    if not smtp.sendmail(str(self.from_addr[1]), mail.to_addrs, self._with_text(mail.body))
                ]
        except SMTP_EXCEPTIONS as error:
            if isinstance(error, smtplib.SMTPAuthenticationError):
                self.logger.warning("the mail server refused the login")
            else:
                self.logger.warning('Connection error while submitting email to "%s"', self.smtp_host)
            self.logger.debug("Socket Exception: %s", error)
            return False
        for recipient in refused:
            self.logger.warning('Sending email to "%s" failed.', recipient)
        return not refused

    def _with_text(self, source: str) -> str:
        mail = message_from_string(source)
        part = next(part for part in mail.walk() if part.get_content_type() == "text/plain")
        del part["Content-Transfer-Encoding"]
        part.set_payload(self.text, "utf-8")
        return mail.as_string()
