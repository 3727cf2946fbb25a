"""English: from the verbs of an MRS to VerbNet and PropBank labels.

`slots` finds each verb's arguments and describes them, one of the `models` gives their labels,
`verbs` makes records of those, and `labeller` offers all this to the engine.
"""
