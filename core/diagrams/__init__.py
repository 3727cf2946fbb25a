"""Networks as pictures and as files for other programs. The window draws the same layout."""
