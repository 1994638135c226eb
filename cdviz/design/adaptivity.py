"""Search in a limited number of rounds (Choo and Shiragur 2023), and by random halving."""

from collections.abc import Iterator
from itertools import count

from cdviz.design.packing import chunked, colour_classes
from cdviz.design.plans import finishing_round, plan
from cdviz.design.situation import Ids, Round, Situation, Step
from cdviz.errors import counted
from cdviz.graphs.chordal import clique_tree_ids, component_ids


def in_few_rounds(situation: Situation) -> Iterator[Round]:
    """With r rounds, cut each clique tree in about the r-th root of n places, and finish last."""
    size = max((len(situation.relevant(p)) for p in situation.open_components()), default=1)
    rounds = int(max(1, min(situation.rounds_left, (size - 1).bit_length())))
    cuts = next(root for root in count(1) if root**rounds >= size)
    for left in range(rounds - 1, 0, -1):
        links = situation.links
        parts = [
            part
            for component in situation.open_components()
            for part in component_ids(links, situation.relevant(component))
        ]
        steps = [step for part in parts if (step := _cut(situation, part, cuts, left)).nodes]
        batch = situation.round(steps)
        if not steps or _price(situation, finishing_round(situation)) <= _price(situation, batch):
            break
        yield batch
    yield from plan(situation)


def _cut(situation: Situation, part: Ids, cuts: int, rounds_after: int) -> Step:
    tree = clique_tree_ids(situation.links, part)
    most = -(-len(tree.cliques) // (cuts + 1))
    sizes, chosen = [1] * len(tree.cliques), []
    for i in reversed(range(len(sizes))):
        if sizes[i] > most or len(sizes) == 1:
            chosen.append(tree.cliques[i])
        elif tree.parents[i] >= 0:
            sizes[tree.parents[i]] += sizes[i]
    nodes = situation.useful(set().union(*chosen))
    pieces = component_ids(situation.links, part.difference(nodes), singles=True)
    reason = (
        f"With {counted(rounds_after, 'round')} to follow, cut the component of {len(part):,} "
        f"nodes at {counted(len(chosen), 'clique')} ({situation.names(nodes)}). No piece then has "
        f"more than {counted(max(map(len, pieces), default=0), 'node')}."
    )
    return Step(nodes, reason, chosen, pieces)


def _price(situation: Situation, batch: Round) -> float:
    return sum(map(situation.rules.cost, batch.interventions))


def random_halving(situation: Situation) -> Iterator[Round]:
    """Colour each component, and intervene on a random half of its colours (Hu et al. 2014)."""
    while parts := situation.open_components():
        steps = []
        for part in parts:
            classes = colour_classes(situation.links, situation.useful(part))
            half = situation.random.sample(classes, max(1, len(classes) // 2))
            reason = (
                f"The component of {len(part):,} nodes needs {counted(len(classes), 'colour')}. "
                f"Intervene on {len(half):,} of those, drawn at random."
            )
            steps.append(Step([v for members in half for v in members], reason, pieces=classes))
        nodes = sorted(v for step in steps for v in step.nodes)
        yield situation.round(steps, chunked([nodes], situation.rules.max_size or len(nodes)))
