"""The arguments that say how to read a graph file, shared by the commands that take one."""

import argparse
from pathlib import Path
from typing import Any


def add_file_arguments(parser: argparse.ArgumentParser, metavar: str = "FILE") -> None:
    parser.add_argument("file", type=Path, metavar=metavar, help="a graph in any common format")
    parser.add_argument("--format", help="the file's format, if its content does not show it")
    parser.add_argument(
        "--convention",
        help="how a matrix is coded: row-to-column, column-to-row, pcalg-pag or causal-learn",
    )
    parser.add_argument("--model", type=int, help="which of the file's graphs, counting from 1")
    parser.add_argument("--encoding", help="the file's encoding, if it is not UTF-8")


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords of `read_graph` that the user has set."""
    names = ("format", "convention", "model", "encoding")
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
