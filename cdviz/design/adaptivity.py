"""Search in a limited number of rounds (Choo and Shiragur 2023), and by random halving."""

from bisect import bisect
from collections.abc import Iterator
from itertools import count

from cdviz.design.appraisal import appraise_all
from cdviz.design.coach import best_step
from cdviz.design.packing import chunked, colour_classes
from cdviz.design.plans import finishing_round, plan
from cdviz.design.separator import separate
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


def paced(situation: Situation) -> Iterator[Round]:
    """Play the best move where the rounds allow, and else make several halvings in each round."""
    while parts := situation.open_components():
        steps = []
        for part, found in zip(parts, appraise_all(situation, parts), strict=True):
            is_exact = found.exact and situation.rules.costs is None
            if is_exact and found.moves[found.best()].worst <= situation.rounds_left:
                steps.append(best_step(situation, part, found))
            elif (step := _halve_repeatedly(situation, part)).nodes:
                steps.append(step)
        batch, finishing = situation.round(steps), finishing_round(situation)
        is_dearer = _price(situation, batch) >= _price(situation, finishing)
        yield finishing if is_dearer or not steps else batch


def _halve_repeatedly(situation: Situation, part: Ids) -> Step:
    marked, rounds = situation.relevant(part), int(situation.rounds_left)
    # Shrinking by the same factor in each round leaves pieces with at most this many nodes.
    share = min(rounds, len(marked).bit_length())
    most = bisect(range(1, len(marked)), len(marked) ** (share - 1), key=lambda size: size**share)
    cliques, pieces, large = [], [], [part]
    while large:
        piece = large.pop()
        if len(piece & marked) <= most:
            pieces.append(piece)
        else:
            clique, halves = separate(situation.links, piece, piece & marked)
            cliques.append(clique)
            large += halves
    nodes = situation.useful(v for clique in cliques for v in clique)
    reason = (
        f"With {counted(rounds, 'round')} left, the {len(marked):,} nodes to settle should shrink "
        f"to pieces of at most {most:,}. Cutting at {situation.names(nodes)} does that."
    )
    return Step(nodes, reason, cliques, sorted(pieces, key=min))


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
