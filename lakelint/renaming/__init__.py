"""Plans the renaming of a column or a table, and proves the plan in memory. It writes nothing.

`planning.py` is the way in. A *draft* collects the edits, and the *obstacles*: the places that need
an edit which cannot be made, or cannot be proven right.
"""
