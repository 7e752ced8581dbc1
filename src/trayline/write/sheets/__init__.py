"""The crew's paper: cut sheets, the change order and the punch list."""
