"""A table of measurements, from a CSV file as spreadsheets save it in any country."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from cdviz.arguments import require_type
from cdviz.errors import CdvizError, listing
from cdviz.formats.files import FilePath, read_text
from cdviz.formats.refusals import FormatError, excerpt
from cdviz.formats.rows import Row, Sheet, read_rows

if TYPE_CHECKING:
    import pandas as pd

_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "?", ".", "-", "–", "—")
_WORDS = {"true": 1.0, "false": 0.0} | dict.fromkeys(_MISSING, math.nan)
_SUMMARY = re.compile(r"(grand |sub)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
_SPACERS = " '’\u00a0\u202f"
_NUMBER = {
    mark: re.compile(
        rf"[-+−]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other}{_SPACERS}]\d{{3}})+)"
        rf"([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_TO_PYTHON = {
    mark: str.maketrans(mark + "−", ".-", other + _SPACERS) for mark, other in (".,", ",.")
}


def read_data(
    path: FilePath, *, decimal: str | None = None, encoding: str = "utf-8-sig"
) -> pd.DataFrame:
    r"""Read a CSV file of at most 100 MB, with one named column per variable. Costs O(size).

    The separator and the decimal mark are found from the file. Where a number such as 1,234 could
    be read both ways, the file is refused until ``decimal`` is "." or ",". Text stays text.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "trial.csv")
    ...     _ = path.write_text("dose;cure\n0,5;1\n1,25;0\n")
    ...     read_data(path)["dose"].tolist()
    [0.5, 1.25]
    """
    return parse_data(read_text(path, encoding), decimal=decimal)


def parse_data(text: str, *, decimal: str | None = None) -> pd.DataFrame:
    r"""`read_data` for the text of a file.

    The cost is linear in the length of the text.

    >>> parse_data("dose,cure\n0.5,1\n").to_dict("list")
    {'dose': [0.5], 'cure': [1.0]}
    """
    import pandas as pd

    require_type(text, str, "The text")
    if decimal not in (None, ".", ","):
        raise CdvizError(f"The decimal mark must be '.' or ',', not {decimal!r}.")
    sheet = read_rows(text)
    names, rows = _header_and_body(sheet)
    mark = decimal or _decimal_mark(rows, sheet.separator)
    columns = zip(*(row.cells for row in rows), strict=True)
    return pd.DataFrame(
        {name: _values(cells, mark) for name, cells in zip(names, columns, strict=True) if name}
    )


def _header_and_body(sheet: Sheet) -> tuple[list[str], list[Row]]:
    """The column names, and rows of just that width. A column of row names has no name."""
    if len(sheet.rows) < 2:
        raise FormatError("The table needs a row of column names, and rows of numbers below it.")
    (line, names), *rows = sheet.rows
    is_numbered = not sheet.titles and all(map(str.isdigit, filter(None, names)))
    if not is_numbered and all(map(_marks_that_fit, filter(None, names))):
        raise FormatError(
            "the table starts with numbers. It needs a row of column names, one for each cell.",
            line,
        )
    if repeated := [name for name, uses in Counter(names).items() if name and uses > 1]:
        raise FormatError(f"more than one column is named {listing(map(repr, repeated))}.", line)
    if all(len(row.cells) == len(names) + 1 for row in rows) and _has_row_names(rows):
        names = ["", *names]
    while names and not names[-1]:
        names = names[:-1]
    for row in rows:
        if any(row.cells[len(names) :]):
            raise FormatError(
                f"this row has {len(row.cells)} cells, but there are {len(names)} column names. "
                "If a number has a decimal comma, save the file with semicolons between cells.",
                row.line,
            )
        row.cells[len(names) :] = [""] * (len(names) - len(row.cells))
    if _SUMMARY.fullmatch(word := next(filter(None, rows[-1].cells))):
        raise FormatError(f"{excerpt(word)} starts a summary row. Delete it.", rows[-1].line)
    return names, rows


def _has_row_names(rows: list[Row]) -> bool:
    """R leaves out the header of its first column, which holds names or row numbers."""
    firsts = [row.cells[0] for row in rows]
    is_counted = firsts == [str(i + 1) for i in range(len(rows))]
    return is_counted or not any(map(_marks_that_fit, firsts))


def _marks_that_fit(cell: str) -> list[str]:
    return [mark for mark, number in _NUMBER.items() if number.fullmatch(cell)]


def _decimal_mark(rows: list[Row], separator: str) -> str:
    if separator != ";" and not any("," in "".join(row.cells) for row in rows):
        return "."
    # The first cell that fits only a point, only a comma, or both in two different ways.
    found: dict[str, tuple[int, str]] = {}
    for line, cells in rows:
        for cell in cells:
            if "," in cell or "." in cell:
                found.setdefault("".join(_marks_that_fit(cell)), (line, cell))
    if "." in found and "," in found:
        (line, cell), (other_line, other) = found[","], found["."]
        raise FormatError(
            f"{excerpt(cell)} has a decimal comma, but {excerpt(other)} on line {other_line} has a "
            "decimal point. Use one of them throughout.",
            line,
        )
    if "." in found or ".," not in found:
        return "," if "," in found else "."
    if "," in found:
        return ","
    line, cell = found[".,"]
    if separator != ";" and not any("," in c and _marks_that_fit(c) for r in rows for c in r.cells):
        return "."
    raise FormatError(
        f"in {excerpt(cell)} the mark could start decimals or separate thousands. Save the numbers "
        "without grouping, or call cd.formats.read_data with decimal='.' or decimal=','.",
        line,
    )


def _values(cells: Sequence[str], mark: str) -> list[float] | list[float | str]:
    if mark == "." and "_" not in "".join(cells):  # Python would read 1_2 as 12
        with suppress(ValueError):
            return list(map(float, cells))
    number, to_python = _NUMBER[mark].fullmatch, _TO_PYTHON[mark]
    return [
        float(cell.translate(to_python)) if number(cell) else _WORDS.get(cell.lower(), cell)
        for cell in cells
    ]
