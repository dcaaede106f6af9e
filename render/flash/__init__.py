"""Checks of WCAG's limit on flashing, for any animation's pixels and for gridreel's own cells."""
