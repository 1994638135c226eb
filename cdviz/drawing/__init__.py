"""Scenes, their layout, and pictures of them."""
