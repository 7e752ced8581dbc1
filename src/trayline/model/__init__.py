"""The frozen values that pass between stages. Lengths are metres."""
