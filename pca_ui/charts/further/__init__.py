"""The figures of the further results, one file for each."""
