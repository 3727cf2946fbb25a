"""Spanish and Catalan treebanks. Each is read into the clauses of `thetamap.core.syntax`."""
