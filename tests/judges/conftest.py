import pytest

from workbench.judges import transport


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(transport, "backoff", lambda _: 0)
