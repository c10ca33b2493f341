"""Rows that do not fit, and the limits that find them."""
