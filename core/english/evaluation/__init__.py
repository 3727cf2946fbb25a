"""Scoring English models, beside a baseline and the published figures."""
