"""Choices that do not apply now. Each returns by itself, and only the user removes it."""
