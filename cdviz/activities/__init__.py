"""Each activity's state, with no user interface: moves in, views out."""
