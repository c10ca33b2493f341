"""What did the steps do to the table?"""
