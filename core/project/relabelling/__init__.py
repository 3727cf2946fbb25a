"""Putting newly labelled sentences into a project, under the edits that it has."""
