"""Views of the results that carry grades and feedback back to students."""
