"""The checks behind `versecue doctor` and `versecue setup`."""
