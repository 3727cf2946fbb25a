"""Linear models on sparse features.

`loglinear` corrects scores that are already there, and takes partial labels. `svm` is a classifier
of its own on hashed conjunctions. `sparse` has what they share.
"""
