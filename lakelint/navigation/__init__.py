"""Answers an editor's questions about the name under a cursor. It knows nothing of LSP.

Each of `hover`, `definition`, `references`, `rename_target` and `stars` has one query, which takes
a context, a path, a line and a column. `finding.py` says what the cursor is on: its *subjects*.
"""
