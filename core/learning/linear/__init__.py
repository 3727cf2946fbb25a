"""Linear models on sparse features, with weights stored as small integers."""
