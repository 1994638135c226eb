"""Causal effects from observational data: what to adjust for, and the estimate that follows."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
