"""The networks of Roa, Kordoni and Zhang (2008)."""
