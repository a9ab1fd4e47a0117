"""The options that a tag, or everything, sets for its watches."""

from fastapi import APIRouter
from pydantic import Field

from sitesift.model import options
from sitesift.service import MAX_NAME_LENGTH, describe_options
from sitesift.web.api.models import DefaultOptions, Listing, Pagination, RequestBody
from sitesift.web.context import WebService

router = APIRouter(prefix="/defaults")


class Defaults(RequestBody):
    tag: str | None = Field(default=None, max_length=MAX_NAME_LENGTH, description="Null for every watch.")
    options: DefaultOptions


@router.get("")
def list_defaults(service: WebService, pagination: Pagination) -> Listing[Defaults]:
    found = pagination.cut(list(service.defaults.all().items()))
    return pagination.listing([_described(*pair) for pair in found])


@router.patch("")
def edit_defaults(service: WebService, body: Defaults) -> Defaults:
    """Options that are left out stay, and null takes one off. A secret sent back as it was shown is kept."""
    tag = " ".join((body.tag or "").split())
    return _described(tag, service.defaults.edit(tag, **body.options))


def _described(tag: str, defaults: options.Defaults) -> Defaults:
    return Defaults(tag=tag or None, options=describe_options(defaults))
