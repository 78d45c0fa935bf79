"""The commands of `grader`, one module each, loaded only when called."""
