"""Colours, themes, and the colour scales that say how each value looks."""
