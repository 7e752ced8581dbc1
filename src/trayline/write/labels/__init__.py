"""Labels for cables, panels, devices and racks."""
