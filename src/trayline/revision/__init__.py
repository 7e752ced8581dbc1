"""What an issued plan fixes for the next one, and the change order between the two."""
