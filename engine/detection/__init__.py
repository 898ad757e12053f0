"""Settled words to ranked verses."""
