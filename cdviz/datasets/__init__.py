"""Real measurements for the lessons. CREDITS.md, beside the files, gives sources and licences."""

from cdviz.datasets.tables import (
    SACHS_CONDITIONS,
    Condition,
    auto_mpg,
    auto_mpg_graph,
    nhefs,
    sachs,
)

__all__ = ["SACHS_CONDITIONS", "Condition", "auto_mpg", "auto_mpg_graph", "nhefs", "sachs"]
