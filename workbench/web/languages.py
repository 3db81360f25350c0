"""The language of a visitor, and the few words for annotators that are not on the card.

The card's own are in `assets/words`.
"""

import re
from typing import NamedTuple

import streamlit as st

from workbench.domain.language import Language


class Words(NamedTuple):
    label: str
    signed_in: str
    """With a place for the `name`."""
    dead_link: str
    labels_kept: str
    sign_in: str
    where_links_are: str


WORDS = {
    Language.ENGLISH: Words(
        label="Label",
        signed_in="Signed in as {name}. Answers are saved as you go; other annotators never see "
        "them.",
        dead_link="This link does not work any more. Ask the lead for a new one.",
        labels_kept="Every label that you gave has been kept.",
        sign_in="Open your personal link to sign in.",
        where_links_are="Annotators get theirs from the study's lead. The lead's link is printed "
        "in the terminal where the app was started.",
    ),
    Language.PORTUGUESE: Words(
        label="Rotular",
        signed_in="Você entrou como {name}. As respostas são salvas na hora, e os outros "
        "anotadores nunca as veem.",
        dead_link="Este link não funciona mais. Peça um novo à coordenação.",
        labels_kept="Todas as suas respostas continuam salvas.",
        sign_in="Abra o seu link pessoal para entrar.",
        where_links_are="Os anotadores recebem o link da coordenação do estudo. O link da "
        "coordenação aparece no terminal em que o aplicativo foi iniciado.",
    ),
    Language.SPANISH: Words(
        label="Etiquetar",
        signed_in="Entraste como {name}. Las respuestas se guardan al instante, y los demás "
        "anotadores nunca las ven.",
        dead_link="Este enlace ya no funciona. Pide uno nuevo a la coordinación.",
        labels_kept="Todas tus respuestas siguen guardadas.",
        sign_in="Abre tu enlace personal para entrar.",
        where_links_are="Los anotadores reciben el suyo de la coordinación del estudio. El enlace "
        "de la coordinación aparece en la terminal donde se inició la aplicación.",
    ),
}


def first_spoken(accepted: str) -> Language:
    """The first of ours in an Accept-Language header, which browsers write best first."""
    named = (re.split("[-;]", entry)[0].strip().lower() for entry in accepted.split(","))
    return Language(next((code for code in named if code in WORDS), Language.ENGLISH))


def visitor_language() -> Language:
    # Not every browser sends the header when it opens a socket, and the locale is only its first.
    return first_spoken(f"{st.context.locale},{st.context.headers.get('accept-language', '')}")


def page_words() -> Words:
    """For a page that is wholly in the visitor's language, as it then tells screen readers."""
    language = visitor_language()
    with st.container(key="unseen_language"):
        script = f'<script>document.documentElement.lang = "{language}";</script>'
        st.html(script, unsafe_allow_javascript=True)
    return WORDS[language]
