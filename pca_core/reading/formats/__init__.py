"""From a file's bytes to a Draft, one format to a file. opening.py chooses among them."""
