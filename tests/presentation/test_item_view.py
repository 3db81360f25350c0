from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.presentation.formatting import Form, formatted
from workbench.presentation.item_view import MOST_FORMATTED, Part, excerpts

INERT = "p br hr em strong s u bdi code pre blockquote ul ol li table thead tbody tr th td"
SIGNS = ["[", "](", ")", "![", "<", ">", '"', "`", "```", "\n", "\n\n", "|", "|-|", "**", "&lt;"]
WORDS = ["img src=x", "script", "http://x/y", "javascript:a", "# ", "- ", "1. ", "]: ", "\\", " "]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def blocks(content, role="output"):
    sections, outputs = excerpts([Part(role, role, content)])
    return (sections + outputs)[0].passages


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SIGNS + WORDS), max_size=25).map("".join))
def test_markdown_makes_no_tag_that_runs_or_fetches(text):
    page = Page(formatted(text, Form.MARKDOWN))
    assert page.tags <= {*INERT.split(), *(f"h{level}" for level in range(1, 7))}
    assert page.attributes <= {"dir", "class", "start"}


def test_addresses_and_lists_of_sources_stay_readable():
    text = Page(formatted('[a](http://x/é "t") [1]\n\n[1]: http://y', Form.MARKDOWN)).text
    assert text.split("\n")[:2] == ["a (http://x/é t) [1]", "[1]: http://y"]


def test_json_keeps_its_numbers_and_repeated_keys_and_broken_json_stays_as_written():
    (block,) = blocks('{"a": 1.10, "a": [1e400, null], "b": "x\\ny", "c": {}}')
    assert Page(block.html).text == "a: 1.10a: [1e400, null]b: x\nyc: {}"
    assert blocks('{"a": 1,}')[0].html == blocks("[" * 2_000 + "]" * 2_000)[0].html == ""


def test_passages_are_numbered_and_not_read_as_markdown():
    shown = [(each.kind, each.number, each.html) for each in blocks(["# one", "two"], "context")]
    assert shown == [("passage", 1, ""), ("passage", 2, "")]


def test_a_reply_in_its_envelope_looks_like_any_other():
    reply = {"model": "m", "choices": [{"message": {"role": "assistant", "content": "**Hi**"}}]}
    assert blocks(reply) == blocks("**Hi**")


def test_the_last_answer_is_marked_though_turns_follow_it():
    said = [("assistant", "One"), ("user", "And?"), ("assistant", "Two"), ("user", "Bye")]
    shown = blocks([{"role": role, "content": text} for role, text in said])
    assert [each.text for each in shown if each.is_latest] == ["Two"]


def test_a_long_text_is_whole_at_once_and_formatted_later_up_to_a_limit():
    (long,), (huge,) = (blocks("**a** b\n\n" * n + "end") for n in (5_000, MOST_FORMATTED // 9))
    assert long.is_pending and Page(long.html).text.split().count("b") == 5_000
    assert 0 < long.html.count("<strong>") < 500
    assert (huge.html, huge.is_pending, huge.text[-3:]) == ("", False, "end")
