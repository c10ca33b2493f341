"""The parts of the pages. Each is given a Study, calls pca_core, draws, and asks for changes."""
