"""How many components should be kept, and how stable are they?"""
