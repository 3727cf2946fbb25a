"""Look-ups in VerbNet, WordNet and the SEM-I, and the code that compiles them."""
