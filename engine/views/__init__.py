"""What the plots and panels show, worked out as plain numbers and texts."""
