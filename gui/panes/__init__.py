"""The views of the selected sentence. Each reads the state, and tells it what was picked."""
