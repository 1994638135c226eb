"""Importing cdviz, and each command that ends by itself: python -m benchmarks.commands"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cdviz as cd
from benchmarks.timing import print_table

COMMANDS = [
    "-c pass",
    "-c __import__('cdviz')",
    "-m cdviz --help",
    "-m cdviz lessons course",
    "-m cdviz info alarm.csv",
    "-m cdviz info chordal-10000.csv",
    "-m cdviz convert alarm.csv alarm.dot",
    "-m cdviz convert alarm.csv alarm.pdf",
    "-m cdviz convert chordal-10000.csv chordal.dagitty",
    "-m cdviz grade course/example-quiz.toml",
]


def wall_ms(command: str, folder: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *command.split()], cwd=folder, check=True, capture_output=True)
    return 1000 * (time.perf_counter() - start)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        cd.write_graph(cd.networks.load("alarm"), Path(folder, "alarm.csv"))
        cd.write_graph(cd.families.chordal(10_000, seed=7), Path(folder, "chordal-10000.csv"))
        rows = ((f"`{c}`", min(wall_ms(c, folder) for _ in range(3))) for c in COMMANDS)
        print_table(["python …", "wall ms, least of 3"], rows)
