"""Making the built-in parser. Only `network`, `fitting` and `export` need torch."""
