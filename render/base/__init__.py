"""What every stage may use, and that knows nothing of animations."""
