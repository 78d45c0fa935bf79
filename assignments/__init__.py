"""The shipped assignments, a folder each."""
