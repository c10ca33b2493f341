"""The `fit` and `project` commands, and their flags."""
