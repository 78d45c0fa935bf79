"""From what students hand in to the files that are graded."""
