"""From bytes to a Table. `table.read_table` runs the steps in order."""
