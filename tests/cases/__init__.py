"""Reference answers, each agreed by two routes that share no code with cdviz."""

import json
from pathlib import Path


def load(name):
    return json.loads(Path(__file__).with_name(f"{name}.json").read_text(encoding="utf-8"))
