"""A file's own words, in a message."""

_CHARACTERS_QUOTED = 60


def quote(value: object) -> str:
    """Short, on one line, and with no terminal escapes."""
    text = str(value)
    shown = "".join(
        character if character.isprintable() else ascii(character)[1:-1]
        for character in text[:_CHARACTERS_QUOTED]
    )
    return f'"{shown}{"…" if len(text) > _CHARACTERS_QUOTED else ""}"'
