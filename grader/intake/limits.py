"""How much one submission may hold. Real ones have a few files and a few kilobytes."""

MEGABYTE = 1_000_000

MAX_BYTES = 50 * MEGABYTE  # of the files that reach the sandbox
MAX_FILES = 5_000  # files and folders, once environments and caches are pruned
MAX_DEPTH = 20

# A zip is measured before pruning, so these leave room for a virtual environment.
MAX_ZIP_BYTES = 250 * MEGABYTE
MAX_ZIP_ENTRIES = 100_000
MAX_ZIPS = 10
MAX_ZIP_NESTING = 3
