"""Freeing widgets. In ipywidgets, closing one leaves its layout, style and children alive."""

import ipywidgets


def close_all(*widgets: ipywidgets.Widget) -> None:
    """Close these widgets and every widget that they hold."""
    for widget in widgets:
        parts = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
        children = getattr(widget, "children", ())
        widget.close()
        close_all(*children, *parts)
