"""From a design to a checked plan."""

from trayline.pipeline.revise import plan
from trayline.stages.place import FIXED

__all__ = ["FIXED", "plan"]
