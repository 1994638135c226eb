"""The controls that every activity gets: keyboard menus, the player, undo and reset."""

from functools import partial
from typing import Any

from cdviz.activities.base import Activity
from cdviz.activities.view import Button, Choice, Control, Rows, View
from cdviz.drawing.scene import Scene, SceneEdge
from cdviz.graphs.mixed import ARROW, SYMBOLS, TAIL
from cdviz.graphs.names import Edge, Node, labels_for

_SPEEDS = (("slow", 0.5), ("normal", 1.0), ("fast", 4.0))


class Toolbar:
    """Remembers the speed and what the menus point at, which are no part of an activity's state."""

    def __init__(self) -> None:
        self.speed = 1.0
        self.node: Node = None
        self.edge: frozenset[Node] | None = None

    def seconds_to_read(self, text: str) -> float:
        return min(4, 1 + len(text) / 90) / self.speed

    def rows(self, host: Activity[Any], view: View) -> Rows:
        shown = host.guest or host
        scene = view.scene or Scene()
        nodes = self._node_menu(shown, scene, view.node_action)
        edges = self._edge_menu(shown, scene, view.edge_action)
        last: list[Control] = [
            Button("Undo", shown.undo, icon="undo", tooltip="Take back the last move"),
            Button("Reset", shown.reset, icon="refresh", tooltip="Go back to the start"),
        ]
        if host.guest:
            last.append(Button(f"Back to {host.title.lower()}", partial(host.hand_over, None)))
        rows = [self._player(shown) if shown.has_player else [], *view.controls, [*nodes, *edges]]
        *above, lowest = [row for row in rows if row] or [[]]
        has_room = len(lowest) <= 2 or (len(lowest) == 3 and all(type(c) is Button for c in lowest))
        return [*above, [*lowest, *last]] if has_room else [*above, lowest, last]

    def _player(self, activity: Activity[Any]) -> list[Control]:
        # Buttons stay enabled at either end: a disabled one would drop the keyboard's focus.
        has_frames = activity.frame_count > 1
        name, action = ("Pause", activity.pause) if activity.playing else ("Play", activity.play)
        return [
            Button("Back", partial(activity.step, -1), icon="step-backward", enabled=has_frames),
            Button(name, action, icon=name.lower(), key="play", enabled=has_frames),
            Button("Next", activity.step, icon="step-forward", enabled=has_frames),
            Button("Skip", activity.skip, icon="fast-forward", enabled=has_frames),
            Choice("Speed", partial(setattr, self, "speed"), _SPEEDS, self.speed),
        ]

    def _node_menu(self, activity: Activity[Any], scene: Scene, verb: str) -> list[Control]:
        names = [node.name for node in scene.nodes]
        if not (verb and names):
            return []
        if self.node not in names:
            self.node = names[0]
        options = list(zip(labels_for(names), names, strict=True))
        return [
            Choice("Node", partial(setattr, self, "node"), options, self.node, key="node menu"),
            Button(verb, partial(activity.click_node, self.node), key="node action"),
        ]

    def _edge_menu(self, activity: Activity[Any], scene: Scene, verb: str) -> list[Control]:
        if not (verb and scene.edges):
            return []
        ends: dict[frozenset[Node], Edge] = {}
        options = []
        for edge in scene.edges:
            pair = frozenset(scene.ends(edge))
            if pair not in ends:
                ends[pair] = scene.ends(edge)
                options.append((_spelled(scene, edge), pair))
        self.edge = self.edge if self.edge in ends else options[0][1]
        return [
            Choice("Edge", partial(setattr, self, "edge"), options, self.edge, key="edge menu"),
            Button(verb, partial(activity.click_edge, *ends[self.edge]), key="edge action"),
        ]


def _spelled(scene: Scene, edge: SceneEdge) -> str:
    marks = (edge.at_a, edge.at_b)
    if marks == (ARROW, TAIL):
        return f"{scene.nodes[edge.b].label} → {scene.nodes[edge.a].label}"
    return f"{scene.nodes[edge.a].label} {SYMBOLS[marks]} {scene.nodes[edge.b].label}"
