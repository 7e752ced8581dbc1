"""Light through parts: where each fibre goes, what mates with what, and what is lost. It knows no polarity methods."""
