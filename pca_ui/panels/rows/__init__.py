"""Where does each row stand?"""
