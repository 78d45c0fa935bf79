"""Makes an assignment from an instructor's solution.

The solution's text suggests what its learners and planners are and how each may be called
(`discovery`, `roles`). `drafting` makes each suggestion a draft of a part, which `search` tries
through the real grading, in the sandbox. Only a draft that earns full marks counts as known.
`homework.infer` does all of this, and `writing`, `starter` and `task_text` make the files.
"""
