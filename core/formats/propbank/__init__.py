"""English corpora whose verbs and arguments are annotated as spans of words."""
