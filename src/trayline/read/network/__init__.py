"""What a live network reports of its own links."""
