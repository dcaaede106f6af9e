"""The few types that cross stages, and the themes."""
