"""``python -m cdviz`` is the ``cdviz`` command."""

from cdviz.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
