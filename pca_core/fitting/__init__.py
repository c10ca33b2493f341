"""From prepared rows to a Model. Start at eigen.py, then solver.py and analysis.py."""
