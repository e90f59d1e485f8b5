"""The one error that students see."""


class Refusal(ValueError):
    """An action that cannot be carried out. The message is shown as it is, and nothing changes."""


def quoted(value: object, longest: int = 24) -> str:
    """A user's value, short enough to stand in a message."""
    text = str(value)
    return f"“{text[:longest]}{'…' if len(text) > longest else ''}”"
