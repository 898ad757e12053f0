"""What was shown, when and why, and the state to come back to after a crash."""

from versecue.daemon.journal.history import Entry, read_journal

__all__ = ["Entry", "read_journal"]
