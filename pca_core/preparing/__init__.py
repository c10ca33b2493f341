"""From a table and a Recipe to the numbers that are decomposed."""
