"""WCAG's limit on flashing, for anyone's pixels and for our own cells."""
