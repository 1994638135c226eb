"""Graphs from NumPy arrays and pandas DataFrames."""

from typing import Any

import numpy as np

from cdviz.formats.draft import Draft
from cdviz.formats.edge_lists import draft_edges, edge_columns, is_matrix
from cdviz.formats.matrices import draft_matrix, row_order
from cdviz.formats.refusals import FormatError


def draft_frame(frame: Any, convention: str | None) -> Draft:
    """A DataFrame with columns such as "from" and "to" lists edges. Any other is a matrix."""
    names = frame.columns.tolist()
    if columns := edge_columns(names):
        rows = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
        if not is_matrix(names, rows):
            return draft_edges(columns, [(None, row) for row in rows])
    beside = frame.index.tolist()
    if len(names) == len(beside) + 1:  # read from a file without index_col=0
        names, beside, frame = names[1:], frame.iloc[:, 0].tolist(), frame.iloc[:, 1:]
    matrix = _square(frame)
    matrix = matrix[np.argsort(row_order(names, beside, None))]
    return draft_matrix(names, _entries(matrix), convention)


def draft_array(array: Any, convention: str | None) -> Draft:
    """The nodes are the numbers of the rows, from 0."""
    matrix = _square(array.toarray() if hasattr(array, "toarray") else array)
    return draft_matrix(range(len(matrix)), _entries(matrix), convention)


def _square(values: Any) -> Any:
    advice = (
        "A graph is a square matrix of numbers, or a DataFrame with the columns 'from' and 'to'. "
        "For a list of pairs, use cd.DAG(pairs)."
    )
    try:
        matrix = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise FormatError(f"This is not a matrix ({error}). {advice}") from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise FormatError(f"This table has the shape {matrix.shape}. {advice}")
    for i, j in np.argwhere(~np.isfinite(matrix)):
        raise FormatError(f"The matrix holds {matrix[i, j]} in row {i}, column {j}.")
    return matrix


def _entries(matrix: Any) -> dict[tuple[int, int], float]:
    rows, columns = np.nonzero(matrix)
    Draft().make_room(len(rows) // 2, None)
    places = zip(rows.tolist(), columns.tolist(), strict=True)
    return dict(zip(places, matrix[rows, columns].tolist(), strict=True))
