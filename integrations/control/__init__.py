"""What the control surfaces share: how a press becomes a command, whichever wire it came by."""
