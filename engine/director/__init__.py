"""The only part that changes the screen."""
