"""The running server: starting it, telling visitors apart, and keeping their work."""
