"""Checking that two tables measure the same things."""

from cdviz.errors import DataError, LimitError, listing
from cdviz.sem.data import DataMatrix, as_matrix

MOST_COLUMNS = 3000
_SPARE_ROWS = 5


def paired(
    before: object, after: object, names: tuple[object, object] = ("before", "after")
) -> tuple[DataMatrix, DataMatrix]:
    """Both tables with their columns in one order. Columns are matched by name."""
    first, second = (
        as_matrix(table, what=f"The table {name!r}", allow_constant=True)
        for table, name in zip((before, after), names, strict=True)
    )
    faults = [
        f"only {name!r} has {listing(map(repr, extra))}"
        for name, mine, other in ((names[0], first, second), (names[1], second, first))
        if (extra := [column for column in mine.names if column not in other.index])
    ]
    if faults:
        raise DataError(f"The two tables need the same columns, but {', and '.join(faults)}.")
    if len(first.names) > MOST_COLUMNS:
        raise LimitError(
            f"The tables have {len(first.names):,} columns, and at most {MOST_COLUMNS:,} can be "
            "compared. Each row must be one sample."
        )
    if second.names != first.names:
        second = DataMatrix(first.names, second.values[:, [second.index[v] for v in first.names]])
    return first, second


def require_rows(table: DataMatrix) -> None:
    """A regression on all other columns needs more rows than columns."""
    if table.rows < (needed := len(table.names) + _SPARE_ROWS):
        raise DataError(
            f"A table has {table.rows:,} rows of {len(table.names):,} columns, and the invariance "
            f"test needs at least {needed:,} rows. Use fewer columns, or method='prediter'."
        )
