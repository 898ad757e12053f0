"""One module for each outside thing. None knows another."""
