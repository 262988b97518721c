"""Optimizers: each takes an objective from one state to the next."""
