"""The .pca file: a zip of JSON, arrays and Parquet. See docs/reference/saved-format.md."""
