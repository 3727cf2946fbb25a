"""General methods of machine learning. Nothing here knows about language."""
