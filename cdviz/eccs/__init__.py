"""Reviewing a causal graph where it matters to one effect (ECCS; Markakis et al. 2024)."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
