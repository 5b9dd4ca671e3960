"""Can syntax be learned from raw speech?"""
