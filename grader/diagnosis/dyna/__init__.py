"""Dyna-Q, replayed with the updates that it says it planned."""
