"""Which features differ between the groups?"""
