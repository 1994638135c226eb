"""Plans fixed in advance: they must cut every undirected edge, since any may be covered."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction

from cdviz.design.packing import binary_code, chunked, colour_classes, cutting, pack
from cdviz.design.rules import Rules, as_essential
from cdviz.design.situation import Round, Situation, Step, figure
from cdviz.errors import counted
from cdviz.graphs.chordal import Links, mcs_order
from cdviz.graphs.graph import PDAG
from cdviz.graphs.names import Node


def plan_ahead(
    graph: PDAG,
    max_size: int | None = 1,
    costs: Mapping[Node, float | None] | None = None,
    targets: Collection[Node] | None = None,
) -> Round:
    """Interventions that identify every DAG of the class without waiting for an answer.

    One node at a time, this is a cheapest vertex cover of the undirected edges. With
    ``max_size=None`` it takes ⌈log₂ w⌉ interventions, where w is the largest undirected clique
    (Hauser and Bühlmann 2014). Both are optimal; for sizes between, it is the shortest of several
    constructions. Near linear. The arguments are those of `Rules`.

    >>> path = PDAG(undirected=[(v, v + 1) for v in range(1, 9)])
    >>> sorted(plan_ahead(path).nodes), len(plan_ahead(path, max_size=None).interventions)
    ([2, 4, 6, 8], 1)
    """
    graph, rules = as_essential(graph), Rules(max_size, costs, targets=targets)
    rules.check(graph)
    return finishing_round(Situation(graph, rules))


def plan(situation: Situation) -> Iterator[Round]:
    if situation.open_components():
        yield finishing_round(situation)


def finishing_round(situation: Situation) -> Round:
    """One round after which nothing more is wanted, or can be learned."""
    links, allowed, rules = situation.links, situation.allowed, situation.rules
    ids: set[int] = set()
    for part in situation.open_components():
        ends = situation.relevant(part)
        # An edge with two forbidden ends can only be oriented from elsewhere in its component.
        ids |= part if any((links[v] & ends) - allowed for v in ends - allowed) else ends
    if not ids:
        return Round((), "No intervention is needed, or none that is allowed can help.")
    forced = {u for v in ids - allowed for u in links[v] & ids & allowed}
    cover = sorted(forced | cheapest_cover(links, (ids & allowed) - forced, situation.prices))
    family = pack(links, cover, rules.max_size, each_once=rules.costs is not None)
    edges = "every undirected edge" if rules.targets is None else "every undirected target edge"
    if not ids <= allowed:
        edges += " that has an allowed end"
    reason = f"Intervening on {situation.names(cover)} cuts {edges}"
    if rules.costs is None:
        reason += ", and no smaller set of nodes does."
    else:
        price = figure(sum(situation.prices[v] for v in cover))
        reason += f" at a cost of {price}, and no cheaper set of nodes does."
    if len(family) < len(cover):
        reason += f" They fit into {counted(len(family), 'intervention')}."
    if rules.max_size != 1 and rules.costs is None:
        classes = sorted(colour_classes(links, ids), key=len, reverse=True)
        coded = cutting(links, chunked(binary_code(classes, 0), rules.max_size or len(ids)))
        if len(coded) < len(family) or rules.max_size is None:
            reason = (
                f"With {len(classes)} colours, the two ends of {edges} can differ. Number the "
                "colours in binary. Each digit is one intervention, on the nodes with a 1 there."
            )
            return situation.round([Step((), reason, pieces=classes)], coded)
    return situation.round([Step(cover, reason)], family)


def cheapest_cover(links: Links, ids: set[int], prices: Sequence[float]) -> set[int]:
    """All but a heaviest independent set of chordal ``ids``, by the algorithm of Frank (1975)."""
    # Exact arithmetic, since what is left of a price is compared with zero.
    left = {v: int(p) if (p := prices[v]).is_integer() else Fraction(p) for v in ids}
    order, marked, free = mcs_order(links, ids), [], []
    for v in reversed(order):
        if (price := left.pop(v)) > 0:
            marked.append(v)
            for u in links[v] & left.keys():
                left[u] -= price
        else:
            free.append(v)
    independent: set[int] = set()
    for v in (*reversed(marked), *free):
        if links[v].isdisjoint(independent):
            independent.add(v)
    return ids - independent
