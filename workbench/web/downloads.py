"""Files for a lead to save. Streamlit's own download URLs need no sign-in, so these are ours.

Each tab holds the files that it offers, so a link gives what that tab shows.
"""

import re
import secrets
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from html import escape
from typing import IO
from urllib.parse import quote
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.routing import Route

from workbench.domain.errors import AccessDeniedError, WorkbenchError
from workbench.domain.hashing import fingerprint
from workbench.formats.tables.table import Table
from workbench.formats.text import BLOCK
from workbench.formats.writing import writer_for
from workbench.web import visit
from workbench.web.sign_in import PRIVATE, caller_from
from workbench.workflows.access import Caller, StudyAccess

Write = Callable[[IO[bytes]], object]
FORMATS = {"CSV": "csv", "Excel": "xlsx", "JSON Lines": "jsonl"}
_TAB = "_downloads"
# What a file system or a shell would take for something else.
_UNSAFE_IN_A_NAME = re.compile(r"""[\s/\\:*?"'`<>|.,;&$()#~!-]+""")
_REFUSAL = """<!doctype html>
<html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>Judge Workbench</title>
<body style="font: 1.1rem/1.5 system-ui; max-width: 40rem; margin: 4rem auto; padding: 0 1rem">
<h1 style="font-size: 1.5rem">Nothing was downloaded</h1>
<p role="alert">{message}</p>{links}<p>Your work is still open in the tab that you came from.</p>
"""


@dataclass(frozen=True)
class _Offer:
    study_id: int
    file_name: str
    write: Write
    instead: list["_Offer"]
    key: str

    @property
    def url(self) -> str:
        return f"/_download/{self.key}"


@dataclass
class _Tab:
    secret: str = field(default_factory=secrets.token_hex)
    offers: dict[str, _Offer] = field(default_factory=dict)
    shown: Counter[str] = field(default_factory=Counter)
    """How often this run has offered each name, since two tables may share one."""


_offers: WeakValueDictionary[str, _Offer] = WeakValueDictionary()


def begin() -> None:
    """Start a run of a lead's page."""
    st.session_state.setdefault(_TAB, _Tab()).shown.clear()
    _rerun_on_reconnecting()


@st.fragment(run_every="1d")
def _rerun_on_reconnecting() -> None:
    """A page with a timer is drawn again when its server is back, which renews its links."""


def saved_name(file_name: str) -> str:
    """What a file of the open study is called once it is downloaded."""
    study = _UNSAFE_IN_A_NAME.sub("-", visit.study_name()).strip("-")
    return f"{study}-{file_name}" if study else file_name


def download_button(
    label: str,
    file_name: str,
    make: Callable[[], bytes] = bytes,
    *,
    write: Write | None = None,
    instead: dict[str, Write] | None = None,
) -> None:
    """Offer a file of the open study. It is made on the click, outside any Streamlit script.

    Args:
        write: Takes the place of `make`, for a file that may not fit in memory.
        instead: The files to offer, by name, if this one cannot be made.
    """
    others = [_offer(name, other, []) for name, other in (instead or {}).items()]
    offer = _offer(file_name, write or (lambda file: file.write(make())), others)
    st.link_button(label, offer.url, icon=":material/download:", size="small")


def table_button(label: str, file_name: str, make: Callable[[], Table]) -> None:
    """Offer rows in the format that the name ends in. What Excel cannot hold is offered as CSV."""

    def write(name: str, file: IO[bytes]) -> None:
        writer_for(name)(make(), file)

    plain = file_name.replace(".xlsx", ".csv")
    instead: dict[str, Write] = {plain: partial(write, plain)} if plain != file_name else {}
    download_button(label, file_name, write=partial(write, file_name), instead=instead)


def sheet_button(name: str, make: Callable[[], Table]) -> None:
    """For Excel, which would split a CSV's columns or alter its ids by the computer's language."""
    table_button("Sheet to fill in", f"{name}.xlsx", make)


def _offer(file_name: str, write: Write, instead: list[_Offer]) -> _Offer:
    tab: _Tab = st.session_state[_TAB]
    tab.shown[file_name] += 1
    key = fingerprint([tab.secret, file_name, tab.shown[file_name]], 32)
    offer = _Offer(visit.access().study_id, saved_name(file_name), write, instead, key)
    _offers[key] = tab.offers[key] = offer
    return offer


def download_route(owner: Caller) -> Route:
    def download(request: Request) -> Response:
        caller = caller_from(owner, request.cookies)
        offer = _offers.get(request.path_params["key"])
        try:
            caller.person()
            if offer is None:
                return _refusal("This link is out of date. Press the button on the page again.")
            StudyAccess(caller, offer.study_id).study()
        except WorkbenchError as error:
            return _refusal(str(error), 403 if isinstance(error, AccessDeniedError) else 400)
        try:
            return _file_response(offer)
        except WorkbenchError as error:
            return _refusal(str(error), instead=offer.instead)
        except OSError as error:
            return _refusal(f"The server cannot write a temporary file: {error.strerror}.", 507)

    return Route("/_download/{key}", download)


def _file_response(offer: _Offer) -> Response:
    """Written whole before any of it is sent, so that a failure never looks like a short file."""
    with ExitStack() as until_whole:
        file = until_whole.enter_context(tempfile.TemporaryFile())
        offer.write(file)
        size = file.tell()
        file.seek(0)
        until_whole.pop_all()

    def blocks() -> Iterator[bytes]:
        with file:
            yield from iter(partial(file.read, BLOCK), b"")

    attachment = f"attachment; filename*=UTF-8''{quote(offer.file_name, safe='')}"
    headers = {**PRIVATE, "Content-Disposition": attachment, "Content-Length": str(size)}
    return StreamingResponse(blocks(), headers=headers, media_type="application/octet-stream")


def _refusal(message: str, status: int = 400, instead: Iterable[_Offer] = ()) -> Response:
    links = "".join(f'<p><a href="{o.url}">Download {escape(o.file_name)}</a></p>' for o in instead)
    return HTMLResponse(_REFUSAL.format(message=escape(message), links=links), status, PRIVATE)
