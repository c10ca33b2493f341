"""What do the components mean?"""
