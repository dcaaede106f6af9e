"""What there is to see: from an input and the options to a `Scene`."""
