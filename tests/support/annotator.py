"""An annotator who makes the card's requests without a browser, for tests of load."""

from uuid import uuid4

import httpx

from workbench.domain.study import Role


class Annotator:
    def __init__(self, server, study, name, role=Role.ANNOTATOR):
        self.name = name
        queue = "disputes" if role is Role.LEAD else "labels"
        self.client = httpx.Client(
            base_url=f"{server.url}/_card/{study.study_id}/{queue}/",
            timeout=60,
            trust_env=False,
            verify=False,  # Plain HTTP on loopback: loading certificates would only cost time.
        )
        self.client.get(server.invite(study, name, role))

    def next_card(self):
        return self.client.get("next").raise_for_status().json()

    def look_ahead(self):
        return self.client.get("ahead").raise_for_status().json()

    def answer(self, card, value):
        """Returns the next card, once the server says that the label is saved."""
        return self.send(card, value).raise_for_status().json()

    def send(self, card, value):
        (question,) = card["questions"]
        body = {"item": card["item"], "criterion": question["criterion"], "id": uuid4().hex}
        return self.client.post("answer", json={**body, "status": "answered", "value": value})
