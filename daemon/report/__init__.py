"""The verses of a service or a recording, with their times."""
