"""Comparing animations and storing goldens. Nothing here depends on pytest."""
