"""The names that people give to studies, criteria, annotators and judges."""

import unicodedata

from workbench.domain.errors import WorkbenchError

MAX_NAME_LENGTH = 100


def clean_name(name: str, of: str) -> str:
    """Trim and normalise a name, so that it matches however it was typed.

    Args:
        name: The name as given.
        of: What is being named, for the message: "a study".
    """
    name = unicodedata.normalize("NFC", name).strip()
    if not name:
        raise WorkbenchError(f"The name of {of} cannot be empty.")
    if len(name) > MAX_NAME_LENGTH:
        raise WorkbenchError(f"Keep the name of {of} to {MAX_NAME_LENGTH} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise WorkbenchError(f"The name of {of} cannot hold line breaks or control characters.")
    return name
