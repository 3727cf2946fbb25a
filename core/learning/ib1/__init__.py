"""IB1, the k-nearest-neighbour learner of TiMBL, on any rows of strings.

The `learner` is made of `values` (distances), a `search` over `bundles` (neighbours) and `votes`.
`selection` and `folds` choose its features, and `explanation` says why it gave a label.
"""
