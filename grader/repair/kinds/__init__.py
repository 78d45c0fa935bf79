"""The kinds of edit. Each module offers its edits for a statement, or for a whole program."""
