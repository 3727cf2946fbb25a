"""The project file: its tables, and reading and writing them within a transaction."""
