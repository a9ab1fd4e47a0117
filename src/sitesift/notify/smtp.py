"""Mail with a text part of our own. Apprise would make one by stripping the HTML of its marks and links."""

from email import message_from_string
from typing import Any

from apprise import NotifyFormat
from apprise.plugins.email import NotifyEmail
from apprise.plugins.email.base import PGPMode
from apprise.plugins.email.smtp import SMTP_EXCEPTIONS, AppriseSMTPController


class MultipartMail(NotifyEmail):
    """Set `text` before sending HTML. It logs failures in Apprise's words, which `refusals` reads."""

    text = ""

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
            with AppriseSMTPController(*connection) as smtp:
                refused = [
                    mail.recipient
                    for mail in mails
                    if not smtp.sendmail(str(self.from_addr[1]), mail.to_addrs, self._with_text(mail.body))
                ]
        except SMTP_EXCEPTIONS as error:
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
