"""Getting pictures to files: saving, size limits, embeds and sheets."""
