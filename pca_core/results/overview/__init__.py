"""What does the result say, in a few sentences?"""
