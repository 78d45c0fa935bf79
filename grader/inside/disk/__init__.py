"""A disk in memory, so that a submission can save files although the kernel lets it write nothing.

It is a convenience and no protection: `confine` holds, whatever a submission does to this package.
"""
