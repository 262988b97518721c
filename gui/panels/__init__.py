"""The panels around the plots, one to a file."""
