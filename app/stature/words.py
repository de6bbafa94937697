"""Small turns of phrase for messages."""


def count_of(count: int, noun: str) -> str:
    """``1 walk``, ``2 walks``, ``1,200 people``."""
    plural = "people" if noun == "person" else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def sentence(text: object) -> str:
    """A message, which starts in lower case so that it can follow a file's name, on its own."""
    words = str(text)
    return (
        words[:1].upper()
        + words[1:]
        + ("" if words.endswith((".", "?", "…")) or not words else ".")
    )
