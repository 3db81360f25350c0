"""The card in its user's language."""

import re

from playwright.sync_api import expect

from tests.support.cards import READING_MS, answer, current_labels
from tests.support.needs import ROOT
from tests.support.studies import make_study
from workbench.domain.errors import CardRefusal
from workbench.domain.item import TEXT_ROLES, Item
from workbench.web.bundling import joined
from workbench.web.languages import WORDS, Language
from workbench.workflows import invites

# Each phrase by its path, with what it takes, and whether it says all that it is given.
PHRASES = """
const phrases = (words, path = "") => Object.entries(words).flatMap(([key, phrase]) => {
    if (typeof phrase === "object") return phrases(phrase, `${path}${key}.`);
    const given = [71, 72, 73].slice(0, phrase.call ? phrase.length : 0);
    const said = phrase.call ? phrase(...given) : phrase;
    return [[path + key, [said.length > 0, ...given.map((each) => said.includes(each))]]];
});"""


def test_every_language_has_every_phrase_that_the_card_uses(visit):
    words = joined("words", *(f"{language}.js" for language in Language))
    names = ", ".join(language.name for language in Language)
    script = f"() => {{ {words} {PHRASES} return [{names}].map((each) => phrases(each)); }}"
    english, *others = map(dict, visit().evaluate(script))
    assert others == [english] * len(others)
    assert {f"refusals.{code}" for code in CardRefusal} <= english.keys()
    assert {f"titles.{role}" for role in TEXT_ROLES} <= english.keys()
    scripts = "".join(path.read_text() for path in ROOT.glob("workbench/web/assets/*/*.js"))
    used = set(re.findall(r"WORDS\.(\w+)", scripts))
    assert {"saving", "readAll"} < used <= {path.partition(".")[0] for path in english}
    assert WORDS.keys() == set(Language)


def test_labelling_in_portuguese_and_a_dead_link_in_spanish(sqlite_owner, server, visit):
    call = {"id": "1", "function": {"name": "buscar", "arguments": "{}"}}
    task = [{"role": "user", "content": "Oi"}, {"role": "assistant", "tool_calls": [call]}]
    items = [Item(f"i{n}", task, context=["a", "b"], output="![foto](x)") for n in range(2)]
    study = make_study(sqlite_owner, study_items=items)
    link = server.invite(study, "ana")
    page = visit(link, locale="pt-BR")
    expect(page.locator(".item h3")).to_have_text(["Conversa", "Contexto", "Saída"])
    speakers = ["usuário", "Chamada 1: buscar", "Trecho 1", "Trecho 2"]
    expect(page.locator(".speaker")).to_have_text(speakers)
    expect(page.locator(".outputs")).to_contain_text("[imagem: foto]")
    expect(page.locator(".options b")).to_have_text(["Sim", "Não"])
    expect(page.locator("h1")).to_have_text("Rotular")
    expect(page.locator("html")).to_have_attribute("lang", "pt")

    page.keyboard.press("s")
    expect(page.locator(".note .hint")).to_contain_text("Para responder “Sim”")
    page.keyboard.press("Escape")
    answer(page, "n")
    expect(page.locator(".status")).to_have_text("✓ Resposta salva (Não)")
    assert list(current_labels(study).values()) == ["no"]

    invites.revoke(study, "ana")
    page.wait_for_timeout(READING_MS)
    page.keyboard.press("1")
    expect(page.locator(".refusal")).to_contain_text("Este link não funciona mais")
    page.reload()
    expect(page.get_by_text("Todas as suas respostas continuam salvas")).to_be_visible()

    spanish = visit(link, locale="es-MX")
    expect(spanish.locator("html")).to_have_attribute("lang", "es")
    expect(spanish.get_by_text("Este enlace ya no funciona")).to_be_visible()
