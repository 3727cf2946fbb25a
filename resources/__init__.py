"""Trained models, compiled lexicons and icons. NOTICE gives their credits."""
