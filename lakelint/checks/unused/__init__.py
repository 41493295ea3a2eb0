"""Finds the tables, sources, columns, CTEs and macros that nothing reads.

People delete what is listed, so each module starts from what is used, or may be, and lists only
what is left.

    reads.py        which job reads which table
    spared.py       the tables that something outside the graph may read
    versions.py     the versions of a dispatched macro that only other adapters run
    columns.py      the walk from every use back to the columns that it needs
    ctes.py         the CTEs that no branch of their query names
    macros.py       the walk from every call to the macros that it needs
    listing.py      puts the answers together
"""
