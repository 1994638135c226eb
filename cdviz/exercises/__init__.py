"""Exercises that are generated from a seed, answered on the graph and marked by the algorithms.

The public names are listed in ``__init__.pyi``, and each loads on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
