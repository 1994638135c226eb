"""The strategies by name."""

from collections.abc import Mapping

from cdviz.eccs import adjset_edit, heuristic_edit, lookahead, single_edits
from cdviz.eccs.problem import Strategy
from cdviz.errors import CdvizError, listing

STRATEGIES: Mapping[str, Strategy] = {
    "default": lookahead.best_available,
    "RandomEdit": single_edits.random_edit,
    "SingleEdit": single_edits.single_edit,
    "HeuristicEdit": heuristic_edit.heuristic_edit,
    "AdjSetEdit": adjset_edit.adjset_edit,
    "AdjSetEdit-opt": adjset_edit.adjset_edit_opt,
    "TParents": single_edits.treatment_parents,
    "LikImpact": single_edits.likely_impact,
    "Post1": lookahead.look_one_ahead,
    "Post2": lookahead.look_two_ahead,
}
"""Each way to choose the next question. Case, punctuation and the word "edit" are optional."""

PUBLISHED = ("RandomEdit", "SingleEdit", "HeuristicEdit", "AdjSetEdit")


def _key(name: object) -> str:
    return "".join(filter(str.isalnum, str(name).lower())).replace("edit", "")


_NAMES = {_key(name): name for name in STRATEGIES} | {"lookahead": "Post2"}


def strategy_name(name: str | None) -> str:
    """The key of `STRATEGIES` that ``name`` stands for."""
    try:
        return "default" if name is None else _NAMES[_key(name)]
    except KeyError:
        known = listing(map(repr, STRATEGIES), "or")
        raise CdvizError(f"There is no strategy {name!r}. Choose {known}.") from None
