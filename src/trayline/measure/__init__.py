"""The sums that the planner and the check share: lengths, loads, tray joins, fibre maps, loss and the bill."""
