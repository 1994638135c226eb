"""Activities on independence and data."""
