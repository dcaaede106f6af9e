"""Users' own steps: read once, numbered, kept on a tape, and coloured."""
