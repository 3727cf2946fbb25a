"""Spanish and Catalan: from the clauses of a treebank to AnCora's classes and roles.

`features` turns a clause into rows. A `classifier` is IB1 beside a linear model. A `model` has one
for roles and one for classes, their `compatibility`, and a chooser of `functions`; for Catalan it
reads through `transfer`. `verdicts` applies it, `predicates` makes records of the verdicts, and
`labeller` offers all this to the engine.
"""
