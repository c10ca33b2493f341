"""Do the components predict this column?"""
