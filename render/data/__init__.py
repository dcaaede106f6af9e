"""Where steps come from: reading those of users, storing them, and playing them back."""
