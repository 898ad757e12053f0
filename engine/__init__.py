"""Data in, data out: no sockets, no devices, and time is an argument."""
