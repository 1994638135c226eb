"""Matching the columns of the user's data to the nodes of their graph."""

import os
from collections.abc import Iterable
from typing import Any

from cdviz.errors import DataError, listing
from cdviz.formats.data import read_data
from cdviz.graphs.graph import DAG
from cdviz.graphs.names import Node


def table_for(dag: DAG, data: Any, needed: Iterable[Node]) -> tuple[Any, list[Node]]:
    """The data, read first if it is a path, and the names of its columns that are not nodes.

    A column "3" stands for the node 3, since a file holds only text.
    """
    if isinstance(data, str | os.PathLike):
        data = read_data(data)
    if not hasattr(data, "iloc") or not hasattr(data, "columns"):
        return data, []  # `as_matrix` judges the other kinds of table
    names = data.columns.tolist()
    present = set(names)
    spelled = {str(v): v for v in dag.nodes if v not in present and str(v) not in dag.index}
    if spelled:
        data = data.rename(columns=spelled)
        names = data.columns.tolist()
    spare = [name for name in names if name not in dag.index]
    if absent := [v for v in needed if v not in data.columns]:
        others = f" These columns are not in the graph: {listing(map(repr, spare))}." * bool(spare)
        if {str(v).casefold() for v in absent} & {str(name).casefold() for name in spare}:
            others += " Names must match in letter case too."
        raise DataError(f"The data has no column for {listing(map(repr, absent))}.{others}")
    return data, spare
