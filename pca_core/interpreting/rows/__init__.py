"""Each row's own figures, an index, and the rows in order."""
