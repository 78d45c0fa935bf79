"""The code that shares a process with a submission. It holds no secret and judges nothing."""
