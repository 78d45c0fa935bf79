"""Views of results for people: pages and the terminal."""
