"""What users may ask for, read once into small groups."""
