"""Time the exercises: python -m benchmarks.exercises [SEEDS]."""

import sys
import tempfile
import time
from itertools import combinations, pairwise
from pathlib import Path
from statistics import median

import cdviz as cd
from benchmarks.timing import cpu_ms, print_table
from cdviz.exercises import KINDS, Attempt, ProgressFile, generate, grade, kind_named, read_quiz
from cdviz.exercises.submission import Submission

EXAMPLE = Path(__file__).parents[1] / "lessons" / "example-quiz.toml"


def once_ms(task, *arguments, **options):
    start = time.process_time()
    task(*arguments, **options)
    return 1000 * (time.process_time() - start)


def generation(seeds):
    for lesson in cd.exercises.LESSONS:
        kinds = [kind for kind in KINDS if kind_named(kind).lesson == lesson.number]
        times = [
            (once_ms(generate, kind, seed, level), kind)
            for kind in kinds
            for level in (1, 2, 3)
            for seed in range(1000, 1000 + seeds)
        ]
        if times:
            yield lesson, len(kinds), median(ms for ms, _ in times), *max(times)


def own_graphs():
    def attempt(kind, dag):
        try:
            generate(kind, graph=dag)
        except cd.CdvizError as refusal:
            assert "nothing to ask" in str(refusal)

    graphs = {name: cd.networks.load(name) for name in ("sachs", "alarm")}
    graphs["complete, 20 nodes"] = cd.DAG(combinations(range(20), 2))
    graphs["path, 100 nodes"] = cd.DAG(pairwise(range(100)))
    for name, dag in graphs.items():
        yield name, *max((once_ms(attempt, k, dag), k) for k in KINDS if kind_named(k).pose)


def widgets(folder):
    log = ProgressFile(folder)
    for total in (100, 10_000):
        for seed in range(len(log.attempts()), total):
            log.record(Attempt(KINDS[seed % len(KINDS)], seed, 1, seed % 3 > 0))
        practice = cd.Practice(["covered-edges", "v-structures"], folder=folder)
        progress = cd.Progress(folder)

        def edge_click(practice=practice):
            practice.click_edge(*practice.question.graph.edges[0])

        def check(practice=practice):
            practice.click_edge(*practice.question.graph.edges[0])
            practice.activity._on_check()

        yield total, *map(cpu_ms, (edge_click, check, practice.another, progress.pause))


def grading(folder):
    quiz, files = read_quiz(EXAMPLE), []
    for number in range(300):
        items = quiz.paper(name := f"student {number}")
        answers = {item.key: item.question.plain(item.question.solution) for item in items}
        files.append(Path(folder, f"{number}.json"))
        files[-1].write_text(Submission(quiz.name, name, answers).text())
    for size in (30, 300):
        yield size, once_ms(grade, quiz, files[:size])


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if sys.argv[1:] else 200
    print_table(["lesson", "kinds", "median ms", "slowest ms", "slowest kind"], generation(seeds))
    print_table(["own graph", "slowest ms", "slowest kind"], own_graphs())
    with tempfile.TemporaryDirectory() as scratch:
        header = ["attempts on file", "edge click ms", "click and Check ms", "Another ms", "map ms"]
        print_table(header, widgets(scratch))
        print_table(["students", "grading ms"], grading(scratch))
