"""The engine of thetamap, and its Python API."""
