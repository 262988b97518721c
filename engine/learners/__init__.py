"""The models: how each learns, and how each scores a row."""
