"""Starting the daemon with the computer: systemd on Linux, launchd on macOS."""
