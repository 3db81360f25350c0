import httpx

from tests.support.studies import make_study
from workbench.presentation.item_view import MOST_FORMATTED


def test_the_rest_is_formatted_only_for_someone_signed_in_and_up_to_a_limit(sqlite_owner, server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        assert client.post("/_format", json=[["*a*", "markdown"]]).status_code == 403
        client.get(server.invite(make_study(sqlite_owner), "first"))
        assert "<em>a</em>" in client.post("/_format", json=[["*a*", "markdown"]]).json()[0]
        bodies = {"a": 1}, [["a" * (MOST_FORMATTED + 1), "markdown"]]
        assert [client.post("/_format", json=body).status_code for body in bodies] == [400, 413]
