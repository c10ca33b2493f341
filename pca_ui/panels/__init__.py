"""The parts of the pages. Each reads the workspace, calls pca_core and draws."""
