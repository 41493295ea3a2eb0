"""`lakelint server`: a language server. Its handlers ask the `Workspace`, and read no SQL.

The event loop only passes messages. One worker thread owns the workspaces, and takes edits and
requests in the order in which they came. When none is waiting, it publishes diagnostics.
"""
