"""Edit a watch, or start another from it."""

from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from sitesift.model.watches import Watch
from sitesift.service import changed_options
from sitesift.web.context import NamedWatch, WebService
from sitesift.web.forms import PostedForm, posted_options, shown_options
from sitesift.web.picker.following import learned_fields, with_only_fields
from sitesift.web.templating import page, redirect

router = APIRouter(prefix="/watches/{watch_id}")


@router.get("/edit")
def edit_form(request: Request, watch: NamedWatch) -> Response:
    return _form(request, watch, "edit", watch.options.name)


@router.post("/edit")
def edit(request: Request, service: WebService, watch: NamedWatch, form: PostedForm) -> Response:
    service.watches.edit(watch, form.get("url"), _changes(form, watch))
    return redirect(request, f"/watches/{watch.id}", "Saved.")


@router.get("/clone")
def clone_form(request: Request, watch: NamedWatch) -> Response:
    return _form(request, watch, "clone", f"{watch.name[:150]} (copy)")


@router.post("/clone")
def add_clone(request: Request, service: WebService, watch: NamedWatch, form: PostedForm) -> Response:
    copy = service.watches.clone(watch, form.get("url"), _changes(form, watch))
    service.check_now([copy])
    return redirect(request, f"/watches/{copy.id}", "Cloned. This is the new watch.")


def _form(request: Request, watch: Watch, purpose: Literal["edit", "clone"], name: str | None) -> Response:
    options = shown_options(watch.options) | {"name": name}
    return page(
        request,
        "edit.html",
        watch=watch,
        purpose=purpose,
        options=options,
        learned=learned_fields(watch.options),
    )


def _changes(form: PostedForm, watch: Watch) -> dict[str, Any]:
    dropped = with_only_fields(watch.options, form.getlist("kept_field")) if "kept_field" in form else {}
    return changed_options(watch.options, posted_options(form, watch.options)) | dropped
