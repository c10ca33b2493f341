"""Which rows do not fit?"""
