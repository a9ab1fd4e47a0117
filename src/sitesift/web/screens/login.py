"""Log in and out."""

from asyncio import to_thread
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from sitesift.render.summary import counted
from sitesift.service import SESSION_LIFE
from sitesift.web.context import context_of
from sitesift.web.forms import Text
from sitesift.web.guard import SESSION_COOKIE
from sitesift.web.templating import local_path, page, redirect, set_cookie

router = APIRouter()


@router.get("/login")
def login_form(request: Request, wanted: Annotated[str, Query(alias="next")] = "/") -> Response:
    if request.state.admitted:
        return redirect(request, local_path(wanted))
    return page(request, "login.html", wanted=wanted, error="")


@router.post("/login", max_body_size=20_000)
async def log_in(request: Request, password: Text = "", wanted: Text = "/") -> Response:
    context = context_of(request)
    response = redirect(request, local_path(wanted))
    if context.sessions is None:
        return response
    client = request.client.host if request.client else ""
    if seconds := context.logins.admit(client):
        error = f"Too many tries. Wait {counted(seconds, 'second')}, then try again."
        response = page(request, "login.html", status=429, wanted=wanted, error=error)
        response.headers["Retry-After"] = str(seconds)
    elif secret := await to_thread(context.sessions.begin, password):
        context.logins.forgive(client)
        set_cookie(request, response, SESSION_COOKIE, secret, seconds=int(SESSION_LIFE.total_seconds()))
    else:
        response = page(request, "login.html", status=401, wanted=wanted, error="That is not the password.")
    return response


@router.post("/logout")
def log_out(request: Request) -> Response:
    if sessions := context_of(request).sessions:
        sessions.end(request.cookies.get(SESSION_COOKIE, ""))
    response = redirect(request, "/login")
    set_cookie(request, response, SESSION_COOKIE, "", seconds=0)
    return response
