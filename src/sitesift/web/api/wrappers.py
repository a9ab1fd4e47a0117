"""Wrappers that are saved under a name."""

from typing import Annotated, Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from sitesift.extract import dump, load
from sitesift.extract.extractor import Extractor
from sitesift.web.api.models import Listing, Pagination
from sitesift.web.context import WebService

router = APIRouter(prefix="/wrappers")

WrapperText = Annotated[str, Field(description="The text of a wrapper file.")]


class WrapperFile(BaseModel):
    """Other keys are passed over, so an answer that holds a wrapper can be sent as it is."""

    wrapper: WrapperText


class Wrapper(BaseModel):
    fields: list[str]
    of_records: bool
    wrapper: WrapperText

    @classmethod
    def of(cls, extractor: Extractor, **more: str) -> Self:
        return cls(fields=extractor.fields, of_records=extractor.of_records, wrapper=dump(extractor), **more)


class SavedWrapper(Wrapper):
    name: str


@router.get("")
def list_wrappers(service: WebService, pagination: Pagination) -> Listing[SavedWrapper]:
    names = pagination.cut(service.wrappers.names())
    return pagination.listing([get_wrapper(service, name) for name in names])


@router.get("/{name}")
def get_wrapper(service: WebService, name: str) -> SavedWrapper:
    return SavedWrapper.of(service.wrappers.get(name), name=name)


@router.put("/{name}")
def save_wrapper(service: WebService, name: str, body: WrapperFile) -> SavedWrapper:
    """In the place of any of that name."""
    service.wrappers.put(name, extractor := load(body.wrapper))
    return SavedWrapper.of(extractor, name=name)


@router.delete("/{name}", status_code=204)
def remove_wrapper(service: WebService, name: str) -> None:
    service.wrappers.remove(name)
