"""Writing pictures to files: saving, size limits, embeds and contact sheets."""
