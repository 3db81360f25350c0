"""The labelling card, mounted on a page."""

import streamlit as st

from workbench.domain.language import Language
from workbench.domain.note import MAX_NOTE_LENGTH
from workbench.web import visit
from workbench.web.bundling import joined
from workbench.web.card_routes import holder_mark, queue_url
from workbench.web.languages import visitor_language

_SCRIPTS = (
    joined("words", *(f"{language}.js" for language in Language)),
    joined("item", "element.js", "keyboard.js", "item.js"),
    joined("card", "connection.js", "memory.js", "pace.js", "questions.js", "view.js", "keys.js"),
    joined("card", "outbox.js", "answers.js", "notes.js", "flags.js", "tally.js", "ahead.js"),
    joined("card", "desk.js", "mount.js"),
)

_component = st.components.v2.component(
    "card",
    css=joined("item", "item.css") + joined("card", "card.css"),
    js="".join(_SCRIPTS),
)


def card(queue: str, *, finished: str = "", empty: str = "") -> None:
    """Show one of the queues of `card_routes`.

    With nothing in it, the card says `finished` to someone who has answered, and else `empty`.
    Those are for a lead's pages: an annotator's are among the card's own words.
    """
    access = visit.access()
    url = queue_url(access.study_id, queue)
    settings = {
        "url": url,
        "holder": holder_mark(access.caller.person().name),
        "language": visitor_language(),
        "finished": finished,
        "empty": empty,
        "settles": queue == "disputes",
        "looksAhead": queue == "labels",
        "maxNoteLength": MAX_NOTE_LENGTH,
    }
    _component(data=settings, key=url)
