"""Mixtures of DAGs: each row of data comes from one of several DAGs, and which one is hidden.

Mixing creates dependences that no conditioning removes, so observation alone cannot find the true
edges. Interventions can (Varıcı, Katz, Wei, Sattigeri and Tajer, NeurIPS 2024).
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
