"""The rabbit: its compression, its values and its choice of moves."""
