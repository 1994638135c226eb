"""Jupyter widgets: thin views of the activities."""
