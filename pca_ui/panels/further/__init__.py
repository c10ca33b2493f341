"""The panels of the further results, one file for each."""
