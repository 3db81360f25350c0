"""The requests that the labelling card makes. They are the card's own, and not a public API.

A key press costs one small request and no Streamlit rerun, and the card takes no answer on the
next item until the reply says that the label is on disk. A refusal is a code, which the card
words.
"""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from functools import partial
from types import ModuleType
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from workbench.domain.errors import (
    AccessDeniedError,
    CardRefusal,
    ChangedMeanwhileError,
    DatabaseUnavailableError,
    WorkbenchError,
)
from workbench.domain.hashing import fingerprint
from workbench.presentation.card import Card, Progress, Question
from workbench.web.sign_in import PRIVATE, caller_from
from workbench.workflows.access import Caller, StudyAccess
from workbench.workflows.labelling import blind, disputes, reading
from workbench.workflows.labelling.flags import Flagging, set_flag
from workbench.workflows.labelling.submissions import Submission

_QUEUES = {"labels": blind, "disputes": disputes, "notes": reading}
_MAX_BODY_BYTES = 64_000
_Work = Callable[[ModuleType, StudyAccess], Card | Progress | None]
_Body = TypeVar("_Body", bound=BaseModel)


def queue_url(study_id: int, queue: str) -> str:
    return f"/_card/{study_id}/{queue}"


def holder_mark(name: str) -> str:
    """What a card sends to say whose it is."""
    return fingerprint(name)


def card_routes(owner: Caller) -> list[Route]:
    def asking(work: _Work) -> Callable[[Request], Awaitable[Response]]:
        return partial(_reply, owner, work=work)

    async def earlier_card(request: Request) -> Response:
        steps = request.path_params["steps"]
        return await _reply(owner, request, lambda queue, access: queue.earlier_card(access, steps))

    async def submit(request: Request) -> Response:
        sent = await _body(request, Submission)
        if isinstance(sent, Response):
            return sent
        return await _reply(owner, request, lambda queue, access: queue.submit(access, sent))

    async def flag(request: Request) -> Response:
        sent = await _body(request, Flagging)
        if isinstance(sent, Response):
            return sent
        return await _reply(owner, request, lambda _, access: set_flag(access, sent))

    async def reopen(request: Request) -> Response:
        if not _is_json(request):
            return _refusal(415)
        return await _reply(owner, request, lambda _, access: disputes.reopen_unsettled(access))

    base = "/_card/{study:int}/{queue}"
    return [
        Route(f"{base}/next", asking(lambda queue, access: queue.next_card(access))),
        Route(f"{base}/ahead", asking(lambda _, access: blind.card_ahead(access))),
        Route(f"{base}/earlier/{{steps:int}}", earlier_card),
        Route(f"{base}/progress", asking(lambda queue, access: queue.progress(access))),
        Route(f"{base}/answer", submit, methods=["POST"]),
        Route(f"{base}/flag", flag, methods=["POST"]),
        Route(f"{base}/reopen", reopen, methods=["POST"]),
    ]


async def _body(request: Request, model: type[_Body]) -> _Body | Response:
    """What was sent, or its refusal."""
    if not _is_json(request):
        return _refusal(415)
    if int(request.headers.get("content-length", _MAX_BODY_BYTES)) >= _MAX_BODY_BYTES:
        return _refusal(413, CardRefusal.LONG_NOTE)
    try:
        return model.model_validate_json(await request.body())
    except (ValidationError, ClientDisconnect):
        return _refusal(400)


async def _reply(owner: Caller, request: Request, work: _Work) -> Response:
    queue = _QUEUES.get(request.path_params["queue"])
    study_id = request.path_params["study"]
    if queue is None or study_id >= 2**31:
        return _refusal(404)
    access = StudyAccess(caller_from(owner, request.cookies), study_id)
    try:
        result = await run_in_threadpool(_as_card_holder, request, work, queue, access)
    except AccessDeniedError as error:
        return _refusal(403, error.refusal)
    except DatabaseUnavailableError:
        return _refusal(503)
    except ChangedMeanwhileError as error:
        stored = asdict(error.current) if isinstance(error.current, Question) else None
        return JSONResponse({"code": error.refusal, "stored": stored}, 409, PRIVATE)
    except WorkbenchError as error:
        return _refusal(400, error.refusal)
    return Response(to_json(result), headers=PRIVATE, media_type=JSONResponse.media_type)


def _as_card_holder(
    request: Request, work: _Work, queue: ModuleType, access: StudyAccess
) -> Card | Progress | None:
    # Tabs share one cookie, so an old tab must not label as whoever signed in after it.
    name = access.caller.person().name
    if request.headers.get("x-card-holder", holder_mark(name)) != holder_mark(name):
        raise AccessDeniedError("The card is someone else's.", refusal=CardRefusal.OTHER_PERSON)
    return work(queue, access)


def _is_json(request: Request) -> bool:
    # No other site can send JSON without a preflight, which this server never grants.
    return request.headers.get("content-type") == "application/json"


def _refusal(status: int, code: CardRefusal = CardRefusal.OTHER) -> Response:
    return JSONResponse({"code": code}, status, PRIVATE)
