"""Rules from a table and its result to Suggestions. rules.py lists them."""
