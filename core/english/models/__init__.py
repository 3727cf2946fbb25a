"""The English models."""
