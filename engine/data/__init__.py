"""Tables, and the numbers that a learner sees in them."""
