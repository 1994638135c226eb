"""Causal graphs and what can be read from them without data."""
