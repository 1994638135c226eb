"""Questions that are answered beside the graph: by choosing, or with a number."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from cdviz.errors import listing
from cdviz.exercises.question import Question, Said, SetQuestion, unexpected

_FRACTION = re.compile(r"([^/]+)/([^/]+)")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ChooseOne(Question):
    """Choose one option, by its text. ``options`` maps each text to why it is right or wrong.

    >>> question = ChooseOne("Is 9 prime?", options={"Yes": "9 = 3 × 3.", "No": ""}, solution="No")
    >>> question.check("yes").text, question.check(False).correct
    ('9 = 3 × 3.', True)
    """

    options: Mapping[str, Said]
    how = "Choose one answer."

    def read(self, answer: Any) -> str:
        return _option(self.options, answer)

    def _fault(self, answer: str) -> Said | None:
        fault = super()._fault(answer)
        return fault and (self.options[answer] or fault)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ChooseMany(SetQuestion):
    """Choose a set of options. ``options`` maps each text to why it is right or wrong.

    >>> options = {"2": "2 is prime.", "3": "3 is prime.", "4": "4 = 2 × 2."}
    >>> ChooseMany("Which are prime?", options=options, solution={"2", "3"}).check({"2"}).text
    'Something is missing. 3 is prime.'
    """

    options: Mapping[str, Said]
    how = "Tick every answer that is right."
    _expected = "a set of the options' texts"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.why is None and all(self.options.values()):
            vars(self)["why"] = self.options.__getitem__

    @property
    def items(self) -> Sequence[str]:
        return list(self.options)

    def read_item(self, item: Any) -> str:
        return _option(self.options, item)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Number(Question):
    """Give a number, to within ``tolerance``. ``why`` gets the wrong number.

    >>> Number("What is a third?", solution=0.333, tolerance=0.005).check("1/3").correct
    True
    """

    tolerance: float = 0
    how = "Type a number."

    def read(self, answer: Any) -> float:
        try:
            number = _parsed(answer) if isinstance(answer, str) else answer
            if isinstance(number, Real) and not isinstance(number, bool) and math.isfinite(number):
                return int(whole) if number == (whole := math.floor(number)) else float(number)
        except (ValueError, ArithmeticError):
            pass
        raise unexpected(answer, "a number, such as 3, 0.25 or 1/4")

    def spell(self, answer: float) -> str:
        return str(answer) if isinstance(answer, int) else f"{answer:.6g}"

    def _fault(self, answer: float) -> Said | None:
        # The slack absorbs rounding, so that 0.3 is within 0.1 of 0.4.
        if abs(answer - self.solution) <= self.tolerance + 1e-12:
            return None
        if self.why:
            return self.why(answer)
        return f"{self.spell(answer)} is too {'high' if answer > self.solution else 'low'}."


def _parsed(text: str) -> float:
    text = text.strip().replace("−", "-")
    if parts := _FRACTION.fullmatch(text):
        return float(parts[1]) / float(parts[2])
    return int(text) if text.isdecimal() else float(text)


def _option(options: Mapping[str, Said], answer: Any) -> str:
    text = ("Yes" if answer else "No") if isinstance(answer, bool) else str(answer)
    if text in options:
        return text
    matches = [option for option in options if option.casefold() == text.strip().casefold()]
    if len(matches) != 1:
        raise unexpected(answer, f"one of the options {listing(map(repr, options), 'or')}")
    return matches[0]
