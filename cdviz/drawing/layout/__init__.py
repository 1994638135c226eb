"""Where nodes go and how edges bend: on node numbers, in pixels, with y growing downwards."""

from cdviz.drawing.layout.arranging import Layout, arrange
from cdviz.drawing.layout.routing import route
from cdviz.drawing.layout.spacing import untangle

__all__ = ["Layout", "arrange", "route", "untangle"]
