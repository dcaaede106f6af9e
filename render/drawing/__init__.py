"""How a scene looks: from shades to timed pictures."""
