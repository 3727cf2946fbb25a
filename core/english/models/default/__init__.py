"""The default English model: a network's tables from counts, with log-linear cues on top."""
