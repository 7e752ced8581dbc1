"""Files in, validated values out. Past this package every length is in metres."""
