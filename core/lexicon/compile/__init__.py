"""Building the lexicon tables in ``resources/`` from their public sources."""
