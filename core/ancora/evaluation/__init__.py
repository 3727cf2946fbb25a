"""Scoring Spanish and Catalan models, beside a baseline and the published figures."""
