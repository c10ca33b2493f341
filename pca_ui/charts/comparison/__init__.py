"""Do two analyses agree?"""
