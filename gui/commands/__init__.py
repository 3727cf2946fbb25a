"""The menus and keys, and what each of them does."""
