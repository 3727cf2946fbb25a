"""Giving labels to other people and programs, and taking their corrections back."""
