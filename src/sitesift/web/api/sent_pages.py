"""A page that the client fetched, as a request carries it."""

from base64 import b64decode

from pydantic import Field

from sitesift.errors import InputError
from sitesift.model.pages import Page, SuppliedPage
from sitesift.web.api.models import RequestBody


class SentPage(RequestBody):
    """A page that you fetched. No request is made to the site."""

    content: str = Field(examples=["<p>Kettle 19.99 EUR"])
    url: str | None = Field(default=None, description="Its address after redirects. By default, the watch's.")
    content_type: str = Field(default="", description="By default, told from the content.")
    status: int = Field(default=200, description="An error's status makes a failed check.")
    refetches: list[str] = Field(
        default=[], description="Further fetches made straight afterwards: what keeps differing is noise."
    )
    base64: bool = Field(default=False, description="`content` and `refetches` are bytes, such as a PDF's.")

    def supplied(self) -> SuppliedPage:
        pages = [Page.of_markup(self._decoded(text)) for text in (self.content, *self.refetches)]
        return SuppliedPage.of(pages, self.url, self.content_type, self.status)

    def _decoded(self, text: str) -> str | bytes:
        try:
            return b64decode("".join(text.split()), validate=True) if self.base64 else text
        except ValueError:
            raise InputError("the page is not in Base64: encode it, or leave out 'base64'") from None
