"""Do the items form scales?"""
