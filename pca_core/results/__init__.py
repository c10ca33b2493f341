"""One folder for each question, with its statistics, its wording and its Request."""
