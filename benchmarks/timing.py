"""What the benchmarks share: a CPU clock and Markdown tables."""

import gc
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any


def cpu_ms(
    task: Callable[..., object],
    fresh_input: Callable[[], Any] | None = None,
    seconds: float = 0.3,
) -> float:
    """The least CPU time of ``task``, in ms, over the runs that fit in ``seconds``.

    With ``fresh_input``, each run gets a new argument, built off the clock, so no cache helps it.
    """
    best, stop = float("inf"), time.process_time() + seconds
    gc.collect()
    while True:
        arguments = [fresh_input()] if fresh_input else []
        start = time.process_time()
        task(*arguments)
        end = time.process_time()
        best = min(best, end - start)
        if end > stop:
            return 1000 * best


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return str(value)
