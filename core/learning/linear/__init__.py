"""Linear models on sparse features.

`weights` is the model: one table and one scorer. There are two ways to fill it. `loglinear` learns
named cues on top of scores that are already there, and takes partial labels. `svm` learns a
classifier of its own on hashed conjunctions.
"""
