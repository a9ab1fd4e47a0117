"""The REST API. A module holds the routes of one resource, and the models that only they use."""

import json
from typing import Any

from fastapi import APIRouter, Security
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer

from sitesift.web.api import (
    defaults,
    events,
    gatherings,
    ignores,
    notifications,
    pages,
    retention,
    rows,
    transfer,
    versions,
    watches,
    wrappers,
)
from sitesift.web.api.models import Problem

# This only documents the token. The guard checks it.
_TOKEN = HTTPBearer(scheme_name="token", description="Needed once a password is set.", auto_error=False)


class _Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        """A page of JSON can spell half a character, which UTF-8 cannot."""
        return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


router = APIRouter(
    prefix="/api/v1",
    default_response_class=_Json,
    dependencies=[Security(_TOKEN)],
    responses={"4XX": {"model": Problem, "description": "The request was refused"}},
    generate_unique_id_function=lambda route: route.name,
)
for _module in (
    watches,
    versions,
    ignores,
    events,
    rows,
    retention,
    defaults,
    notifications,
    pages,
    wrappers,
    gatherings,
    transfer,
):
    router.include_router(_module.router, tags=[_module.__name__.rpartition(".")[2]])
