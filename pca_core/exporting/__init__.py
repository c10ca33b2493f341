"""An Analysis as files to take home."""
