"""The refusal of a file's content, which says where the fault is."""

from cdviz.errors import CdvizError

_LONGEST_QUOTE = 60


class FormatError(CdvizError):
    """Text cannot be read, or a graph written, in some format. ``line`` counts from 1."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(f"Line {line}: {message}" if line else message)
        self.line = line


def line_at(text: str, offset: int) -> int:
    """The number of the line that holds ``text[offset]``."""
    return text.count("\n", 0, offset) + 1


def excerpt(text: str) -> str:
    """A piece of the user's text, short and on one line, for a message."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")
