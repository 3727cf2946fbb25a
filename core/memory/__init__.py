"""Memory-based learning: IB1, its clause features, and their selection."""
