-- SQL that only some engines take. Each case that builds is followed by a near one that does not.

-- on: clickhouse

   select now as a, today as b from {{ ref('things') }}

   select yesterday from {{ ref('things') }}
--        ^^^^^^^^^ compile.unknown-column

   select count(distinct n, word) as a from {{ ref('things') }}

   select count(n, word) as a from {{ ref('things') }}
--        ^^^^^ compile.argument-count

   select t, abs(n + 1 as t) as a, (n as one) + 1 as b, one + 3 as c from {{ ref('things') }} where t > 1

   select count(distinct word as w) as a, sum(cast(n as Int32) as k) as b from {{ ref('things') }}

   select abs(nn as t) as a, other from {{ ref('things') }}
--            ^^ compile.unknown-column
--                           ^^^^^ compile.unknown-column

   select n from {{ ref('things') }} where word in (1, 2) and word in (select n from {{ ref('things') }})

   select n from {{ ref('things') }} where n in ('a')
--                                         ^ compile.type-mismatch

   select a.n, b.n from {{ ref('things') }} a join {{ ref('things') }} b on a.n = b.n

   select n, n from {{ ref('things') }}
--           ^ compile.duplicate-column

   select sum(n) as n, max(n) as m from {{ ref('things') }} settings prefer_column_name_to_alias = 1

   select sum(n) as n, max(n) as m from {{ ref('things') }} settings prefer_column_name_to_alias = 0
--                         ^ compile.ungrouped-column

   {{ config(query_settings={'prefer_column_name_to_alias': 1}) }}
   select sum(n) as n, max(n) as m from {{ ref('things') }}

   {{ config(query_settings={'prefer_column_name_to_alias': 0}) }}
   select sum(n) as n, max(n) as m from {{ ref('things') }}
--                         ^ compile.ungrouped-column

-- on: snowflake

   select identifier('f')() as a, identifier('f')(n) as b from {{ ref('things') }}

   select identifier('f')(nn) as a from {{ ref('things') }}
--                        ^^ compile.unknown-column

   select * from {{ ref('things') }} match_recognize(order by n pattern(permute(a+, b)) define a as n > 1)

   select coalesce(n +, 1) as a from {{ ref('things') }}
--                   ^ compile.syntax

-- on: sqlserver

   select next value for dbo.ids over (order by n) as a, isjson(word, array) as b from {{ ref('things') }}

   select next value for ids over (order by nn) as a, isjson(wrd, array) as b from {{ ref('things') }}
--                                          ^^ compile.unknown-column
--                                                           ^^^ compile.unknown-column

-- on: trino

   select json_object('k' : n returning varchar format json) as a from {{ ref('things') }}

   select json_object('k' : nn returning varchar) as a from {{ ref('things') }}
--                          ^^ compile.unknown-column

-- on: redshift

   select n, word, from {{ ref('things') }}

   select n from {{ ref('things') }} group by n,
--                                             ^ compile.syntax

-- on: bigquery

   select (select as struct n, word union all select as struct 3, 'a' limit 1) as a from {{ ref('things') }}

   select (select n, word union all select 3, 'a' limit 1) as a from {{ ref('things') }}
--                ^ compile.type-mismatch

   select (select 1 as x, 2 as y |> select as struct x, y) as a from {{ ref('things') }}

   from {{ ref('things') }} |> select n as k |> join {{ ref('things') }} as u on k = u.n |> select k

-- on: spark databricks

   select from, to, explode(values) as v from {{ source('raw', 'orders') }}

   select from from {{ source('raw', 'orders') }}

   select n from from {{ ref('things') }}
--          ^^^^ compile.syntax

   select n is false as a, word is not true as b from {{ ref('things') }}

   select day_of is true as a from {{ ref('things') }}
--        ^^^^^^ compile.type-mismatch

-- on: postgres duckdb

   select between, drop, max(insert) as i, partitioned_by from {{ source('raw', 'orders') }} group by 1, 2, 4

   select n, drop from {{ ref('things') }}
--           ^^^^ compile.unknown-column

-- on: postgres

   select "Total", s."Total" as again, "n", N as m from (select n as "Total", n from {{ ref('things') }}) s

   select total from (select n as "Total" from {{ ref('things') }}) s
--        ^^^^^ compile.unknown-column

   select s."Total" from (select n as Total from {{ ref('things') }}) s
--           ^^^^^ compile.unknown-column

   select "Word" from {{ ref('things') }}
--         ^^^^ compile.unknown-column

   select "A", b from (select n, word from {{ ref('things') }}) s ("A", B)

   select "A" from (select n as "A" from {{ ref('things') }} union all select 1 as a) s

   select word as "Word" from {{ ref('things') }} group by word order by "Word"

   select id, "ID" as other from (select *, 1 as "ID" from {{ source('raw', 'orders') }}) s

   select word from (select 1 as "Word") s, {{ source('raw', 'orders') }} o

   select s.a from (select 1 as "A", 2 as a) s

-- on: bigquery postgres

   select distinct cast(o.id as numeric) as id from {{ ref('orders') }} o order by o.id

   select id from {{ ref('orders') }} group by cast(id as numeric)

   select distinct cast(t.word as numeric) as word from {{ ref('things') }} t order by t.word
--                                                                                       ^^^^ compile.ungrouped-column

   select word from {{ ref('things') }} group by cast(word as numeric)
--        ^^^^ compile.ungrouped-column

-- on: databricks duckdb

   select word, sum(n) as total from from {{ ref('things') }} group by 1
--                              ^^^^ compile.syntax
