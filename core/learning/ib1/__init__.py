"""IB1, the k-nearest-neighbour learner of TiMBL, and the selection of its features."""
