"""The window. Each folder imports only those after it:

`commands` turn keys into calls, `panes` and `dialogs` show the state, `widgets` are their parts,
and `state` holds what is open and selected, without Qt.
"""
