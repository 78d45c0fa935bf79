"""Names the mistake behind a wrong answer, by replaying known ones on the same experience."""
