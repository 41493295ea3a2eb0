"""Proves that some columns of a query's result identify its rows.

    select o.id, c.name from orders as o left join customers as c on c.id = o.customer_id

A value is *fixed* if all the rows in question agree on it. To prove that `id` is a key here, take
it as fixed. If it is a key of `orders`, that fixes `o.customer_id`, and so `c.id`. If that is a key
of `customers`, one row of each table is left, and so one row of the result.

Nulls count as equal here. The proof assumes that a cast, a hash or a concatenation loses nothing,
and that a column which is declared unique has no nulls.

Only the warning about duplicate rows loads this package, and the cache keeps nothing of it.
"""
