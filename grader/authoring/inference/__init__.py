"""Makes an assignment from an instructor's solution.

The solution's text suggests what its learners and planners are and how each may be called
(`subjects`, `roles`). Each suggestion is a draft of a part, which `search` tries through the real
grading, in the sandbox. Only a draft that earns full marks counts as known.
"""
