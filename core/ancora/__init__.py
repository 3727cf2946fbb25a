"""Spanish and Catalan: from the clauses of a treebank to AnCora's classes and roles."""
