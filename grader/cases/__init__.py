"""Cases: the worlds that work is graded on, and how good a policy is in each."""
