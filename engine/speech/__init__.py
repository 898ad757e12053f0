"""Sound to settled words."""
