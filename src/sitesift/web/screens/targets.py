"""Add, test, edit and remove notification targets: those of all watches, of a tag, or of one watch."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, Request, Response

from sitesift.errors import DeliveryError, InputError, NotFoundError
from sitesift.service import Service, Target, TargetOwner
from sitesift.web.context import NamedWatch, WebService
from sitesift.web.forms import PostedForm, Text
from sitesift.web.merging import FormSnapshot, merged
from sitesift.web.templating import NOTHING_CHANGED, local_path, page, redirect, set_cookie

router = APIRouter()

_DECLINED_COOKIE = "sitesift_inbox_only"
_DECLINED_SECONDS = 400 * 86400  # The most that browsers allow.


def _owner(service: WebService, tag: Text = "", watch: Annotated[int | None, Form()] = None) -> TargetOwner:
    return tag if watch is None else service.watches.get(watch)


Owner = Annotated[TargetOwner, Depends(_owner)]


def _target(service: WebService, owner: Owner, target_id: str) -> Target:
    """A number is a position in the list, which is how forms named a target before it had an id."""
    positions = {str(position): target.id for position, target in enumerate(service.targets.of(owner))}
    return service.targets.get(owner, positions.get(target_id, target_id))


NamedTarget = Annotated[Target, Depends(_target)]


def prompts_for_target(request: Request, service: Service) -> bool:
    """Whether the page of a watch that has no target should ask for one."""
    return _DECLINED_COOKIE not in request.cookies and service.watches.count() == 1


@router.get("/watches/{watch_id}/targets")
def of_watch(request: Request, service: WebService, watch: NamedWatch) -> Response:
    own = service.targets.of(watch)
    return page(
        request,
        "watch_targets.html",
        watch=watch,
        targets=own,
        inherited=[target for target in service.notifications.targets_of(watch) if target not in own],
        target_forms=service.targets.forms(),
    )


@router.post("/settings/targets")
def add(request: Request, service: WebService, owner: Owner, form: PostedForm, kind: str = "") -> Response:
    """Add a target from the form for its `kind`, or from a URL. With `test`, only send it a test."""
    url, title = _typed_target(service, kind, form)
    if "test" in form:
        _test(service.notifications.target(url))
        return page(request, "target_tested.html", pending="The target is not added yet.")
    back = local_path(form.get("back", ""), _home(owner))
    if same := service.targets.find(owner, url):
        return redirect(request, back, f"That target is here already, as “{same.name}”.", "info")
    target = service.targets.add(owner, url, form.get("name", ""), title)
    return redirect(request, back, f"Added “{target.name}”.")


@router.post("/settings/targets/decline")
def decline(request: Request, back: Text = "/") -> Response:
    response = redirect(request, local_path(back))
    set_cookie(request, response, _DECLINED_COOKIE, "1", seconds=_DECLINED_SECONDS)
    return response


@router.post("/settings/targets/{target_id}/test")
def send_test(request: Request, owner: Owner, target: NamedTarget) -> Response:
    _test(target)
    return redirect(request, _home(owner), f"The test was delivered to “{target.name}”.")


@router.get("/settings/targets/{target_id}")
def edit_form(
    request: Request, service: WebService, target_id: str, tag: str = "", watch: int | None = None
) -> Response:
    owner = _owner(service, tag, watch)
    target = service.targets.get(owner, target_id)
    form, shown = service.targets.filled_form(owner, target)
    return page(
        request,
        "target_edit.html",
        target=target,
        owner={"tag": tag} if watch is None else {"watch": watch},
        home=_home(owner),
        form=form,
        shown=shown,
        snapshot=_snapshot(target),
    )


@router.post("/settings/targets/{target_id}")
def edit(
    request: Request, service: WebService, owner: Owner, target: NamedTarget, form: PostedForm
) -> Response:
    """With `test`, only send a test to the target as it is typed."""
    if "test" in form:
        _test(service.targets.preview(owner, target, form))
        return page(request, "target_tested.html", pending="Nothing is saved yet.")
    before, dropped = (target.id, target.name), list[str]()
    name = merged(form, {"name": form.get("name", target.name)}, _snapshot(target)).get("name")
    edited = service.targets.edit(owner, target, form, name, dropped.append)
    if (edited.id, edited.name) == before:
        return redirect(request, _home(owner), NOTHING_CHANGED, "info")
    return redirect(request, _home(owner), " ".join([f"Saved “{edited.name}”.", *dropped]))


@router.post("/settings/targets/{target_id}/remove")
def remove(request: Request, service: WebService, owner: Owner, target: NamedTarget) -> Response:
    said = [f"Removed “{target.name}”."]
    service.targets.remove(owner, target, said.append)
    return redirect(request, _home(owner), " ".join(said))


def settings_path(tag: str) -> str:
    return f"/settings?{urlencode({'tag': tag})}" if tag else "/settings"


def _snapshot(target: Target) -> FormSnapshot:
    """Any other change gives the target a new id, which a form that was left open does not have."""
    return FormSnapshot({"name": target.name})


def _test(target: Target) -> None:
    """The error stands beside the target, so it need not name it."""
    if error := target.attempt_test():
        raise DeliveryError(f"the test failed: {error}")


def _home(owner: TargetOwner) -> str:
    return settings_path(owner) if isinstance(owner, str) else f"/watches/{owner.id}/targets"


def _typed_target(service: Service, kind: str, form: PostedForm) -> tuple[str, str]:
    """Its URL, and what to call it if it is given no name."""
    if not kind:
        if not (url := form.get("target", "").strip()):
            raise InputError("there is no target: give a URL such as ntfy://my-topic")
        return url, ""
    if not (target_form := service.targets.forms().get(kind)):
        raise NotFoundError("there is no form for that service: give its Apprise URL")
    return target_form.url_from(form), target_form.name_from(form)
