"""The steps of the pipeline, one family to a file. step.py says what a step is."""
