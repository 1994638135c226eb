"""Choosing interventions."""
