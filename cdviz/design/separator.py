"""Clique-separator search (Choo, Shiragur and Bhattacharyya 2022; Choo and Shiragur 2023).

Every chordal graph has a clique whose removal leaves no connected piece with more than half the
nodes (Gilbert, Rose and Edenbrandt 1984). Orienting the edges at that clique halves the problem.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from cdviz.design.situation import Ids, Round, Situation, Step, figure
from cdviz.errors import counted
from cdviz.graphs.chordal import Links, clique_tree_ids, component_ids, mcs_visits


class Separation(NamedTuple):
    clique: list[int]
    pieces: list[Ids]


def separate(links: Links, part: Ids, marked: Ids) -> Separation:
    """A minimal clique of ``part`` that leaves at most half of ``marked`` in any piece."""
    clique = central_clique(links, part, marked)
    pieces = component_ids(links, part - clique, singles=True)
    home = {v: i for i, piece in enumerate(pieces) for v in piece}
    loads = [len(piece & marked) for piece in pieces]
    # The nodes given back are adjacent, so they and all that they touch make one piece.
    given_back: set[int] = set()
    joined: set[int] = set()
    load = 0
    for v in sorted(clique, key=lambda v: (len(links[v]), -v)):
        touched = {home[u] for u in links[v] & home.keys()} - joined
        extra = (v in marked) + sum(loads[i] for i in touched)
        if 2 * (load + extra) <= len(marked):
            given_back.add(v)
            joined |= touched
            load += extra
    if given_back:
        merged = frozenset(given_back).union(*(pieces[i] for i in joined))
        pieces = [merged, *(piece for i, piece in enumerate(pieces) if i not in joined)]
    return Separation(sorted(clique - given_back), pieces)


def central_clique(links: Links, part: Ids, marked: Ids) -> set[int]:
    latest = {v: earlier[-1] if earlier else v for v, earlier in mcs_visits(links, part)}
    loads = {v: int(v in marked) for v in part}
    while True:
        v, above = latest.popitem()
        if 2 * loads[v] > len(marked):
            return {v, *(u for u in links[v] if u in latest)}
        loads[above] += loads[v]


def separator_search(situation: Situation, wanted: Ids | None = None) -> Iterator[Round]:
    """Halve every component again and again, counting only the nodes with a wanted edge."""
    while parts := situation.open_components(wanted):
        yield from halve(situation, parts, wanted)


def halve(situation: Situation, parts: Sequence[Ids], wanted: Ids | None = None) -> Iterator[Round]:
    if situation.rules.costs is not None:
        yield from situation.side_by_side(_thriftily(situation, part, wanted) for part in parts)
    else:
        steps = (_halving_step(situation, p, situation.relevant(p, wanted)) for p in parts)
        yield situation.round(list(steps))


def sparing_search(situation: Situation) -> Iterator[Round]:
    """Take each separator a node at a time and skip the settled ones: fewer moves, more rounds."""

    def one_by_one(part: Ids) -> Iterator[Step]:
        step = _halving_step(situation, part, situation.relevant(part))
        while left := situation.useful(step.nodes):
            yield step._replace(nodes=[max(left, key=lambda v: len(situation.links[v]))])

    if situation.rules.costs is not None:
        yield from separator_search(situation)
    while parts := situation.open_components():
        yield from situation.side_by_side(map(one_by_one, parts))


def _halving_step(situation: Situation, part: Ids, marked: Ids) -> Step:
    clique, pieces = separate(situation.links, part, marked)
    largest = max((len(piece & marked) for piece in pieces), default=0)
    reason = (
        f"Removing {'the clique ' * (len(clique) > 1)}{situation.names(clique)} leaves no piece "
        f"with more than {largest:,} of the {len(marked):,} nodes "
        f"{'in its component' if marked == part else 'that are in doubt there'}."
    )
    # Tuples of numbers, unlike sets, cost the garbage collector nothing on a large graph.
    return Step(tuple(clique), reason, (tuple(clique),), tuple(map(tuple, pieces)))


def _thriftily(situation: Situation, part: Ids, wanted: Ids | None) -> Iterator[Step]:
    """Halve ``part``, but go round the separator's dearest node if that is cheaper."""
    prices, labels = situation.prices, situation.labels
    step = _halving_step(situation, part, situation.relevant(part, wanted))
    dearest = max(step.nodes, key=prices.__getitem__)
    name, price = labels[dearest], figure(prices[dearest])
    if others := situation.useful(set(step.nodes) - {dearest}):
        yield step._replace(nodes=others, reason=f"{step.reason} {name} costs most, so it waits.")
        step = Step((), "")
    sides = component_ids(situation.links, situation.links[dearest], singles=True)
    detour = sum(_heaviest_clique(situation, side) for side in sides)
    if not sides:
        return
    if dearest in situation.allowed and prices[dearest] <= detour:
        reason = f"Pay {price} for {name}, since going round it could cost {figure(detour)}."
        yield step._replace(nodes=[dearest], reason=f"{step.reason} {reason}".strip())
        return
    why = f"{name} is forbidden"
    if dearest in situation.allowed:
        why = f"{name} costs {price} and its neighbours are cheaper"
    searches, moved = [_home_in(situation, dearest, side) for side in sides], bool(others)
    while nodes := [v for search in searches for v in next(search, ())]:
        moved = True
        reason = f"{why}, so go round it: intervene on {situation.names(nodes)}."
        yield step._replace(nodes=nodes, reason=f"{step.reason} {reason}".strip())
        step = Step((), "")
    if not moved:
        v = min(situation.useful(part), key=prices.__getitem__)
        yield Step([v], f"The nodes around {name} are forbidden. {labels[v]} is the cheapest left.")


def _heaviest_clique(situation: Situation, side: Ids) -> float:
    cliques = clique_tree_ids(situation.links, side).cliques
    return max(sum(situation.prices[v] for v in sorted(clique)) for clique in cliques)


def _home_in(situation: Situation, hub: int, side: Ids) -> Iterator[Collection[int]]:
    """Intervene on the source of ``side``, which orients all the edges between it and ``hub``."""
    links = situation.links
    while not side.isdisjoint(situation.links[hub]):
        clique, pieces = separate(links, side, side)
        if nodes := situation.useful(clique):
            yield nodes
        parents = situation.graph.parent_ids
        source = min(clique, key=lambda v: len(parents[v].intersection(clique)))
        side = next((p for p in pieces if not p.isdisjoint(parents[source])), frozenset())


def central_step(situation: Situation, part: Ids) -> Step:
    """One node of a halving clique: a move for a component of any size, in near-linear time."""
    links = situation.links
    clique, pieces = separate(links, part, situation.relevant(part))
    choices = situation.useful(clique) or situation.useful(part)
    v = min(choices, key=lambda v: situation.prices[v] / len(links[v]))
    place = "lies on a clique that halves its component" if v in clique else "is allowed"
    edges = counted(len(links[v]), "undirected edge")
    return Step([v], f"{situation.labels[v]} {place}, and has {edges}.", [clique], pieces)
