"""Fonts, and the text that is drawn with them."""
