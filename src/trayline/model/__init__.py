"""The values that pass between stages, and the geometry that measures them. Lengths are metres."""
