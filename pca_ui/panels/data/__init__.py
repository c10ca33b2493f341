"""What does the table look like, and how was it read?"""
