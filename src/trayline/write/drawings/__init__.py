"""Drawings, described once as lines and text for any writer to plot."""
