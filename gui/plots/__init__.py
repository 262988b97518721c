"""The plots, one to a file."""
