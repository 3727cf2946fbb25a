"""The window. `state.State` holds what is open and selected, and every pane only shows that."""
