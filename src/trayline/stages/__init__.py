"""The stages of planning, in order: fabric, place, route and plant. None imports another."""
