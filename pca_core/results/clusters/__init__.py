"""Do the rows fall into clusters?"""
