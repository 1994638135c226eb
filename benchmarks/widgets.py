"""The game in real JupyterLab: first paint, and click to repaint. Wall time; needs Chromium.

Run with: python -m benchmarks.widgets
"""

import statistics
import tempfile

from benchmarks.timing import print_table
from tests.browser.lab import Lab, Widget, start_lab

GRAPHS = {
    "sachs": "cd.networks.load('sachs')",
    "alarm": "cd.networks.load('alarm')",
    "chordal, 30": "cd.families.chordal(30, seed=7)",
    "chordal, 100": "cd.families.chordal(100, seed=7)",
    "tree-like, 100": "cd.families.tree_like(100, seed=7)",
    "tree, 300": "cd.families.tree(300, seed=7)",
}
CLICKS = 7
_FIRST_PAINT = """async () => {
    const start = performance.now(), frame = () => new Promise(requestAnimationFrame);
    jupyterapp.commands.execute('notebook:run-cell');
    while (!document.querySelector('.custom-widget')?._cyreg?.cy.edges().length) await frame();
    await frame();
    return performance.now() - start;
}"""
# From the release of the mouse to the first frame drawn after an edge has changed.
_WATCH = """(window.repaint = new Promise(done => {
    let start;
    el.addEventListener('mouseup', () => start = performance.now(), {once: true, capture: true});
    cy.one('class', 'edge', () => cy.one('render', () => done(performance.now() - start)));
}), true)"""


def measure(lab: Lab, name: str) -> tuple[str, float, float, float]:
    warm_up = "import cdviz as cd; cd.InterventionGame(cd.DAG([(1, 2)])).close()"
    notebook = lab.run(warm_up, f"dag = {GRAPHS[name]}", "")
    notebook.command("notebook:replace-selection", text="game = cd.InterventionGame(dag); game")
    first_paint = notebook.page.evaluate(_FIRST_PAINT)
    game, clicks = Widget(notebook.page), []
    for i in range(CLICKS):
        edge = f"game.graph.undirected[{7 * i} % len(game.graph.undirected)]"
        label = notebook.evaluate(f"str({edge}[0])").strip("'")
        game.until(_WATCH)
        game.click(label)
        clicks.append(notebook.page.evaluate("repaint"))
        game.press("Reset")
        game.wait_for("0 interventions")
        notebook.page.wait_for_timeout(300)
    lab.close_notebooks()
    return name, float(first_paint), float(statistics.median(clicks)), float(max(clicks))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, start_lab(folder) as lab:
        header = ("graph", "first paint, ms", "click, median ms", "click, worst ms")
        print_table(header, (measure(lab, name) for name in GRAPHS))
