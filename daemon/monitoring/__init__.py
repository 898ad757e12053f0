"""How the daemon says what it is doing: to a terminal, a log, a pipe, Prometheus and systemd."""
