"""Training Spanish and Catalan models, and selecting their features."""
