"""The window. `state.State` holds what is open and selected, and every pane only shows that.

A key is one of `commands`, which `handlers` turns into a call on `documents`, `corrections` or
`results`. They change the state, and `sidebar` and `panes` follow it. Whatever is slow goes through
`workers`. Text is drawn as `runs`, in a `table` or on a `canvas`, in the colours of `theme`.
"""
