"""The .pca file: a zip of JSON, plain arrays and, optionally, Parquet. See docs/saved-format.md."""
