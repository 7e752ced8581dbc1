"""From a design to a checked plan."""

from trayline.pipeline.run import FIXED, plan

__all__ = ["FIXED", "plan"]
