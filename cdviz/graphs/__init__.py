"""Causal graphs and what can be read from them without data."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=["families"])
