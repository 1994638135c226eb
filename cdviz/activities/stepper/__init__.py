"""The Meek rules one firing at a time: watched, done by hand, or questioned."""

from cdviz.activities.stepper.stepping import MeekStepping

__all__ = ["MeekStepping"]
