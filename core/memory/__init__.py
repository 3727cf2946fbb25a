"""Memory-based labelling: the IB1 learner, and all that Spanish and Catalan put around it.

The learner, on any rows of strings
    `ib1`, made of `values` (distances), `search` over `bundles` (neighbours) and `votes`.
    `selection` and `folds` choose its features.
From a clause to a row
    `lemmas`, `transfer` and `clause_view` prepare it. `features` and `lexicon` give the values,
    `pool` the rows, `instances` the labelled ones. `designs` says which features each learner gets.
From rows to labels
    A `classifier` is IB1 beside a `linear` model. A `model` has one for roles and one for classes,
    their `agreement`, and a chooser of `functions`. `verdicts` applies it, and `explaining` turns a
    verdict into an `explanation`.
"""
