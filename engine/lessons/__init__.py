"""Lessons: data files whose steps are checked against the live run."""
