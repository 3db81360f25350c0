"""Turning a link into a cookie, and a cookie into a caller."""

from collections.abc import Mapping

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from workbench.domain.errors import AccessDeniedError
from workbench.domain.study import Role
from workbench.web.languages import WORDS, first_spoken
from workbench.workflows.access import Caller
from workbench.workflows.invites import JOIN_PATH

COOKIE = "workbench_token"
COOKIE_SECONDS = 180 * 24 * 3600
PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
# Streamlit serves these to anyone who has the URL, and only a lead's pages use them.
_LEAD_ONLY_PATHS = ("/media/", "/_stcore/upload_file/")
_DEAD_LINK = """<!doctype html>
<html lang="{language}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Judge Workbench</title>
<main style="max-width: 40rem; margin: 2rem auto; padding: 1rem; font: 1rem/1.5 sans-serif">
<h1 style="font-size: 1.6rem">Judge Workbench</h1>
<p style="font-size: 1.15rem">{words.dead_link}</p><p>{words.labels_kept}</p>
</main>
</html>"""


def caller_from(owner: Caller, cookies: Mapping[str, str]) -> Caller:
    return owner.with_token(cookies.get(COOKIE, ""))


def join_route(owner: Caller) -> Route:
    def join(request: Request) -> Response:
        token = request.path_params["token"]
        try:
            owner.with_token(token).person()
        except AccessDeniedError:
            language = first_spoken(request.headers.get("accept-language", ""))
            page = _DEAD_LINK.format(language=language, words=WORDS[language])
            return HTMLResponse(page, status_code=403, headers=PRIVATE)
        response = RedirectResponse("/", status_code=303, headers=PRIVATE)
        scheme = request.headers.get("x-forwarded-proto", request.url.scheme)
        response.set_cookie(
            COOKIE, token, COOKIE_SECONDS, httponly=True, samesite="lax", secure=scheme == "https"
        )
        return response

    return Route(JOIN_PATH + "/{token}", join)


class LeadOnlyFiles:
    """ASGI middleware that keeps Streamlit's own upload and media routes to leads."""

    def __init__(self, app: ASGIApp, owner: Caller) -> None:
        self.app = app
        self.owner = owner

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        guarded = scope["type"] == "http" and scope["path"].startswith(_LEAD_ONLY_PATHS)
        if guarded and not await run_in_threadpool(self._is_lead, Request(scope)):
            await PlainTextResponse("Only a lead can do this.", 403)(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    def _is_lead(self, request: Request) -> bool:
        try:
            return caller_from(self.owner, request.cookies).person().role is Role.LEAD
        except AccessDeniedError:
            return False
