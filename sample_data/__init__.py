"""The sentences that the window opens on first start."""
