"""The local socket, from both ends. Nothing is imported here, so that `versecue ctl` starts at once."""
