"""The student-facing half of each interface. A driver module defines:

- `PACKAGES`, if a submission may import more than the standard library, numpy and Gymnasium;
- `form(module) -> str`: which of the interface's forms it has, or raise `MissingEntry`;
- `run(module, form, setup, stepper)`: call it, and return its answer as plain data, or raise
  `BadAnswer`. `setup` is the parent's, with `setup["world"]` added for `stepper.open`.

What a driver imports is loaded once, in the warm process.
"""
