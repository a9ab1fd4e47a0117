"""Add, find, edit, check and remove watches."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, model_validator

from sitesift.errors import InputError
from sitesift.model import options, watches
from sitesift.model.outcomes import CheckResult
from sitesift.model.pages import MAX_PAGE_BYTES
from sitesift.service import Service, StateFilter, changed_options, describe_watch
from sitesift.web.api.models import Check, Listing, Pagination, RequestBody, Watch, WatchOptions
from sitesift.web.api.sent_pages import SentPage
from sitesift.web.context import NamedWatch, WebService

router = APIRouter()

_CHECK_ROUTE: dict[str, Any] = {
    "response_model": Check,
    "response_model_exclude_unset": True,  # Only a watch of a list has `items`, as in `check --json`.
    "responses": {202: {"description": "The check is slow and goes on: its result will be among the events"}},
}


class WatchEdit(RequestBody):
    """A whole watch, as it was read, will do too: of that, only `url` and `options` count."""

    url: str | None = None
    options: WatchOptions = Field(default={}, description="Those left out stay. Null takes one off.")

    @model_validator(mode="before")
    @classmethod
    def _without_what_is_only_read(cls, body: Any) -> Any:
        if not (isinstance(body, dict) and "id" in body):
            return body
        read_only = AddedWatch.model_fields.keys() - cls.model_fields.keys()
        return {key: value for key, value in body.items() if key not in read_only}


class NewWatch(RequestBody):
    url: str = Field(examples=["https://example.com/kettle"])
    options: WatchOptions = Field(default={})
    page: SentPage | None = Field(default=None, description="The first version, so that none is fetched.")


class AddedWatch(Watch):
    new: bool
    remarks: list[str]


class MaskEdit(RequestBody):
    undone: bool


class Tag(BaseModel):
    name: str
    watches: int


@router.get("/watches")
def list_watches(
    service: WebService,
    pagination: Pagination,
    search: str = "",
    tag: str | None = None,
    state: StateFilter | None = None,
) -> Listing[Watch]:
    """Oldest first. `search` looks in names and URLs."""
    found = service.watches.search(
        text=search, tag=tag, state=state, limit=pagination.limit, offset=pagination.offset
    )
    return pagination.listing([_described(service, watch) for watch in found])


@router.post(
    "/watches",
    status_code=201,
    responses={200: {"model": AddedWatch, "description": "The same watch was there already"}},
)
def add_watch(service: WebService, response: Response, body: NewWatch) -> AddedWatch:
    wanted = options.WatchOptions.from_json(body.options)
    watch, added = service.watches.add_one(body.url, wanted, body.page.supplied() if body.page else None)
    response.status_code = 201 if added.new else 200
    return AddedWatch(**describe_watch(watch), new=added.new, remarks=list(added.remarks))


@router.get("/watches/{watch_id}")
def get_watch(service: WebService, watch: NamedWatch) -> Watch:
    return _described(service, watch)


@router.patch("/watches/{watch_id}")
def edit_watch(service: WebService, watch: NamedWatch, body: WatchEdit) -> Watch:
    """A secret that is sent back as it was shown is kept."""
    changes = changed_options(watch.options, body.options)
    return _described(service, service.watches.edit(watch, body.url, changes))


@router.delete("/watches/{watch_id}", status_code=204)
def remove_watch(service: WebService, watch: NamedWatch) -> None:
    """With all of its history."""
    service.watches.remove([watch])


@router.post("/watches/{watch_id}/pause")
def pause_watch(service: WebService, watch: NamedWatch) -> Watch:
    return _described(service, service.watches.pause(watch, True))


@router.post("/watches/{watch_id}/resume")
def resume_watch(service: WebService, watch: NamedWatch) -> Watch:
    return _described(service, service.watches.pause(watch, False))


@router.post("/watches/{watch_id}/clone", status_code=201)
def clone_watch(service: WebService, watch: NamedWatch, body: WatchEdit) -> Watch:
    """A new watch with no history, which differs in what is sent: a name will do."""
    changes = changed_options(watch.options, body.options)
    if changes.get("fields"):
        raise InputError("a clone learns no new fields: edit it afterwards, or add a new watch")
    return _described(service, service.watches.clone(watch, body.url, changes))


@router.post("/watches/{watch_id}/check", **_CHECK_ROUTE)
def check_watch(service: WebService, watch: NamedWatch) -> Check | Response:
    return _checked(service.check_now([watch]))


@router.post("/watches/{watch_id}/check-page", **_CHECK_ROUTE, max_body_size=MAX_PAGE_BYTES)
def check_page(service: WebService, watch: NamedWatch, body: SentPage) -> Check | Response:
    """Check a page that you fetched, as if the watch had."""
    return _checked(service.check_page_now(watch, body.supplied()))


@router.patch("/watches/{watch_id}/masks/{mask_id}")
def edit_mask(service: WebService, watch: NamedWatch, mask_id: str, body: MaskEdit) -> Watch:
    return _described(service, service.watches.undo_mask(watch, mask_id, body.undone))


@router.get("/tags")
def list_tags(service: WebService, pagination: Pagination) -> Listing[Tag]:
    tags = pagination.cut(list(service.watches.tags().items()))
    return pagination.listing([Tag(name=name, watches=count) for name, count in tags])


def _checked(results: list[CheckResult]) -> Check | Response:
    return Check(**results[0].to_json()) if results else Response(status_code=202)


def _described(service: Service, watch: watches.Watch) -> Watch:
    return Watch.model_validate(describe_watch(watch, service.watches.masks(watch)))
