import pytest

from workbench.web.languages import first_spoken


@pytest.mark.parametrize(
    ("accepted", "language"),
    [("pt-PT,en;q=0.8", "pt"), ("ca, ES;q=0.9, en;q=0.8", "es"), ("de,est", "en"), ("", "en")],
)
def test_the_first_language_that_we_have_is_chosen(accepted, language):
    assert first_spoken(accepted) == language
