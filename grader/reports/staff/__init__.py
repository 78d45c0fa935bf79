"""What staff read: the index, a page on each student, and the summary that `grade` prints."""
