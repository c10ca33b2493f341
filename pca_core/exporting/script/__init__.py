"""reproduce.py: it stands alone for plain work, and otherwise calls pca_core."""
