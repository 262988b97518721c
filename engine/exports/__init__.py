"""What leaves the application besides the model file."""
