"""A tab that is lent again shows nothing of the test that had it."""

from tests.support.browser import settled

STORED = "[localStorage.left, sessionStorage.left]"


def test_a_tab_comes_back_empty_and_one_that_was_changed_never_does(kept_browser, server, visit):
    launch, _ = kept_browser
    with launch().lend() as first:
        heard = []
        first.on("request", lambda request: heard.append(request.url))
        first.goto(server.lead_link)
        settled(first)
        first.evaluate("localStorage.left = sessionStorage.left = 'behind'")
        first.goto(f"{server.url}/_stcore/health")
        assert first.evaluate(STORED) == ["behind"] * 2
    heard.clear()
    with launch().lend() as second:
        assert second is first and second.context.cookies() == []
        second.goto(f"{server.url}/_stcore/health")
        assert (second.evaluate(STORED), heard) == ([None] * 2, [])
        second.emulate_media(color_scheme="dark")
    assert visit() is not first
