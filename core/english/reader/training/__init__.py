"""Training the reader. Only this needs torch."""
