"""`trayline init`: a design, and a hall to start from."""
