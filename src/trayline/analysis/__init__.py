"""Questions put to a Plan, a catalog or a hall: explain, compare, verify, reach and size."""
