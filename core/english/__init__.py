"""English: from the verbs and slots of an MRS to VerbNet and PropBank labels."""
