"""How do the rows change along time or the run order?"""
