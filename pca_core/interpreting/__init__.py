"""What an Analysis means: plain functions from it to numbers and sentences."""
