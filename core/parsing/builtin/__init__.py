"""The built-in parser: `tagging`, `linking` and `search` on the scores of a neural `model`."""
