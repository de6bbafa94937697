"""Plots. Each is a function that draws on a `Canvas`, for the window and for reports alike."""

from stature.reports.plots.canvas import Canvas, Drawing, load_plotting, render_picture

__all__ = ["Canvas", "Drawing", "load_plotting", "render_picture"]
