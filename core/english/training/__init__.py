"""Training an English model on annotated corpora and corrected projects."""
