"""Discrete Bayesian networks: exact inference, MCMC, and learning from rows with gaps."""
