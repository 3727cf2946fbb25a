"""Corpora that say something about verbs, read as raw text with that annotation."""
