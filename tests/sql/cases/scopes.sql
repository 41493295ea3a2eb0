-- Scopes and names that only some engines have. Each fault is beside the nearest SQL that builds.

-- on: bigquery

-- An alias hides a column in HAVING and QUALIFY.
   select n, count(word) as word from {{ ref('things') }} group by 1 having word > 1
--                                                                          ^^^^ names word@1

   select n, row_number() over (order by n) as word from {{ ref('things') }} qualify word = 1

   select l.tag from {{ source('raw', 'orders') }} o, unnest(o.lines) as l left join l.tags as t

   select array_transform([1, 2], e -> e + n) as a from {{ ref('things') }}

   select array_transform([1, 2], e -> e + m) as a from {{ ref('things') }}
--                                         ^ compile.unknown-column

   select n, word from {{ ref('things') }} union all by name select n from {{ ref('things') }}
--                                                                  ^ compile.union-mismatch

   select n, word from {{ ref('things') }} full union all by name select n from {{ ref('things') }}

   from {{ ref('things') }} |> where row_number() over (order by n) = 1 |> select n

   from {{ ref('things') }} |> where m = 1 |> select n
--                                   ^ compile.unknown-column

   select sum(n) over (partition by f) as s from (select 1 as n, cast(1 as float64) as f)
--        ^^^ compile.invalid-window

-- on: bigquery duckdb

   select * except (id, email) from {{ ref('customers') }}
--        ^ compile.unknown-column

   select * except (id, email), 1 as one from {{ ref('customers') }}

-- on: duckdb
-- judged by duckdb

   select n + 1 as m, alias.m + 1 as k from {{ ref('things') }}

   select n + 1 as m, alias.j + 1 as k from {{ ref('things') }}
--                    ^^^^^ compile.unknown-table

   select t.n from {{ ref('things') }} t join {{ ref('customers') }} c cross join range(2) r on true

   select word from (select * like 'w%' from {{ ref('things') }})

-- on: postgres

   select int4, sum, btrim from (select '1'::int, sum(1), trim(' a')) as t

   select int8 from (select '1'::int) as t
--        ^^^^ compile.unknown-column

   select sum(n), sum(n + 1) from {{ ref('things') }}
--                ^^^ compile.duplicate-column

-- Names are cut to 63 bytes.
   with t as (select 1 as a123456789b123456789c123456789d123456789e123456789f123456789xyz_more)
   select a123456789b123456789c123456789d123456789e123456789f123456789xyz from t

   with t as (select 1 as a123456789b123456789c123456789d123456789e123456789f123456789xyz_more)
   select a123456789b123456789c123456789d123456789e123456789f123456789xy from t
--        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ compile.unknown-column

   select distinct on (word) n from {{ ref('things') }} order by n
--                                                               ^ compile.ungrouped-column

   select distinct on (word) n from {{ ref('things') }} order by word, n

-- on: databricks

   select word, grouping__id as level from {{ ref('things') }} group by cube (word)

   select labels from (select word:labels[0] from {{ ref('things') }})

   select `(word)?+.+` from {{ ref('things') }}

   select col.* from (select explode(items) from {{ source('raw', 'orders') }})

-- on: databricks snowflake

   select n from identifier('{{ ref("things") }}')

   select m from identifier('{{ ref("things") }}')
--        ^ compile.unknown-column

-- on: snowflake

   select conditional_true_event(lag(n) over (order by n) > 1) over (order by n) as c
   from {{ ref('things') }}

   select sum(lag(n) over (order by n)) over () as c from {{ ref('things') }}
--            ^^^ compile.ungrouped-column

-- on: sqlserver

   select top_n from (select top_n = (select max(n) from {{ ref('things') }})) as t

   select topn from (select top_n = (select max(n) from {{ ref('things') }})) as t
--        ^^^^ compile.unknown-column

-- on: clickhouse

   select things.n from {{ ref('things') }} as t

   select thing.n from {{ ref('things') }} as t
--        ^^^^^ compile.unknown-table

-- on: bigquery snowflake

-- Unresolved template text may be what a call lacks.
   select row_number() {{ run_query('select 1') }} as r from {{ ref('things') }}

   select rank() over (partition by {{ run_query('select 1') }}) as r from {{ ref('things') }}

-- on: bigquery duckdb postgres

-- USING in brackets sees only the tables inside them.
   select 1 as one from {{ ref('things') }} a
   cross join ({{ ref('things') }} b join {{ ref('things') }} c using (n))

-- on: duckdb

-- An aggregate of only the outer query's column would group that query.
   select word, (select max(n) from {{ ref('customers') }}) as m from {{ ref('things') }}
--                          ^ compile.unknown-column

   select word, (select max(id + n) from {{ ref('customers') }}) as m from {{ ref('things') }}

-- on: bigquery

   select rb'', br'', n from {{ ref('things') }} window w as (order by m)

   select sum(n) over w as s from {{ ref('things') }} window w as (order by m)
--                                                                          ^ compile.unknown-column

-- on: duckdb

-- Some of DuckDB's macros aggregate.
   select word, weighted_avg(n, n) as a, json_group_array(n) as b from {{ ref('things') }} group by 1

   select word, geomean(n) as a from {{ ref('things') }}
--        ^^^^ compile.ungrouped-column

-- on: postgres

   select n from {{ ref('things') }} window w as (order by m)
--                                                         ^ compile.unknown-column
