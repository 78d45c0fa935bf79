"""What a student is told about each known mistake."""
