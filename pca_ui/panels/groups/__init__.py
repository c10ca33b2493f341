"""Do the groups differ?"""
