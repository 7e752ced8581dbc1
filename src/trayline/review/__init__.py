"""Questions put to a finished Plan."""
