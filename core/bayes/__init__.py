"""One Bayesian network per verb: structure, learning and inference."""
