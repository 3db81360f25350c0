"""Files for a lead to save. Streamlit's own download URLs need no sign-in, so these are ours."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from workbench.domain.errors import AccessDeniedError, WorkbenchError
from workbench.domain.hashing import fingerprint
from workbench.web import visit
from workbench.web.sign_in import PRIVATE, caller_from
from workbench.workflows.access import Caller, StudyAccess

_MAX_OFFERS = 200


@dataclass(frozen=True)
class _Offer:
    study_id: int
    file_name: str
    make: Callable[[], bytes]


_offers: OrderedDict[str, _Offer] = OrderedDict()
_offers_lock = threading.Lock()


def download_button(label: str, file_name: str, make: Callable[[], bytes]) -> None:
    """Offer a file of the open study. `make` runs on the click, outside any Streamlit script."""
    access = visit.access()
    key = fingerprint([access.caller.token_hash, access.study_id, file_name], 32)
    with _offers_lock:
        _offers[key] = _Offer(access.study_id, file_name, make)
        _offers.move_to_end(key)
        if len(_offers) > _MAX_OFFERS:
            _offers.popitem(last=False)
    st.link_button(label, f"/_download/{key}", icon=":material/download:", size="small")


def download_route(owner: Caller) -> Route:
    def download(request: Request) -> Response:
        caller = caller_from(owner, request.cookies)
        try:
            caller.person()
            offer = _offers.get(request.path_params["key"])
            if offer is None:
                raise WorkbenchError("This download has expired. Reload the page and try again.")
            StudyAccess(caller, offer.study_id).study()
            content = offer.make()
        except WorkbenchError as error:
            status = 403 if isinstance(error, AccessDeniedError) else 400
            return PlainTextResponse(str(error), status, PRIVATE)
        attachment = f"attachment; filename*=UTF-8''{quote(offer.file_name, safe='')}"
        headers = {**PRIVATE, "Content-Disposition": attachment}
        return Response(content, headers=headers, media_type="application/octet-stream")

    return Route("/_download/{key}", download)
