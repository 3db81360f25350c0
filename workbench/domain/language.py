"""The languages that annotators are spoken to in."""

import re
from collections.abc import Iterable
from enum import StrEnum


class Language(StrEnum):
    ENGLISH = "en"
    PORTUGUESE = "pt"
    SPANISH = "es"


_BOTH = "de|que|para|por|se|está|cliente|pedido|falta|\\w{3,}[ai]d[ao]s?"
_SIGNS = {
    Language.ENGLISH: "the|of|to|is|was|and|not|with|without|in|it|that|for|but|an|does|wrong"
    "|\\w{3,}(?:ing|ed)",
    Language.PORTUGUESE: f"{_BOTH}|o|os|da|das|na|em|um|uma|com|sem|e|é|foi|ao|mas|resposta"
    "|errad[ao]|\\w*[ãõçêô]\\w*|\\w{3,}(?:ou|eu|iu)",
    Language.SPANISH: f"{_BOTH}|el|la|los|las|del|en|un|una|con|sin|y|es|fue|al|pero|respuesta"
    "|fecha|\\w*ñ\\w*|\\w{2,}(?:ó|ón)",
}


def language_of(texts: Iterable[str]) -> Language:
    """Going by common words and endings. English, where none tells."""
    written = " ".join(texts).lower()
    signs = {each: len(re.findall(rf"\b(?:{_SIGNS[each]})\b", written)) for each in Language}
    return max(Language, key=signs.__getitem__)
