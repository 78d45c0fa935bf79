"""The KUI course's learners and planners, which choose their own method and return a policy."""
