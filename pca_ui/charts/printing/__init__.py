"""A Figure as Matplotlib draws it, for print. Start at `page.py`."""
