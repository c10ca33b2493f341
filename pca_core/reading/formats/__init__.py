"""From a file's bytes to a Draft, one format to a file. dispatch.py chooses among them."""
