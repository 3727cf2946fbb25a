"""The reader: a small encoder that reads a sentence once, and gives evidence on its verbs."""
