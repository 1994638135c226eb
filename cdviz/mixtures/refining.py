"""Ways to find parents by growing and shrinking a set, with no cycle breaking."""

import math
from collections.abc import Iterable, Sequence

from cdviz.graphs.idsets import bits, mask_of
from cdviz.mixtures.cadim import Experiments

_FALSE_ENTRIES_PER_ROUND = 0.2


def repaired(lab: Experiments, parents: int, target: int) -> int:
    """Test every other node with ``parents`` held, and then drop the members that do not matter.

    Each of those experiments also randomises every member, so a member is judged on all of them
    together, by Fisher's method. That test is so strong that entry can be easy and exit strict.
    """
    from scipy.special import gammaincc

    entry = math.log(len(lab.names.nodes) / _FALSE_ENTRIES_PER_ROUND)
    while True:
        others = list(bits(lab.everyone & ~parents & ~(1 << target)))
        joining = mask_of(v for v in others if lab.strength(parents, v, target) > entry)
        if not joining:
            break
        parents |= joining
    sets = [parents, *(parents | 1 << v for v in others)]

    def pooled_p_value(v: int) -> float:
        return float(gammaincc(len(sets), sum(lab.strength(do, v, target) for do in sets)))

    return mask_of(v for v in bits(parents) if pooled_p_value(v) < lab.criterion.alpha**2)


def grow_shrink(lab: Experiments, descendants: Sequence[int], target: int) -> int:
    """Try the ancestors, strongest first. The sets have no bound but the number of ancestors."""
    ancestors: Iterable[int] = (v for v, below in enumerate(descendants) if below >> target & 1)
    parents = 0
    for v in sorted(ancestors, key=lambda v: -lab.strength(0, v, target)):
        if lab.depends(parents, v, target):
            parents = _shrunk(lab, parents | 1 << v, target)
    return parents


def all_but_one(lab: Experiments, target: int) -> int:
    """One experiment on all the other nodes leaves only the direct arrows."""
    return _shrunk(lab, lab.everyone ^ 1 << target, target)


def _shrunk(lab: Experiments, members: int, target: int) -> int:
    return mask_of(v for v in bits(members) if lab.depends(members, v, target))
