-- Expressions whose type is that of a part, or is fixed.
-- on: duckdb
-- judged by duckdb

   select sum(first_word) s from (select min(word) as first_word from {{ ref('things') }})
--        ^^^ compile.type-mismatch

   select sum(first_n) s from (select min(n) as first_n from {{ ref('things') }})

   select sum(w) s from (select lead(word) over (order by n) as w from {{ ref('things') }})
--        ^^^ compile.type-mismatch

   select sum(w) s from (select last_value(word respect nulls) over () as w from {{ ref('things') }})
--        ^^^ compile.type-mismatch

   select sum(w) s from (select last_value(n respect nulls) over () as w from {{ ref('things') }})

   select sum((word)) s from {{ ref('things') }}
--        ^^^ compile.type-mismatch

   select upper(exists (select 1)) s from {{ ref('things') }}
--        ^^^^^ compile.type-mismatch

   select upper(n between 1 and 2) s from {{ ref('things') }}
--        ^^^^^ compile.type-mismatch

   select upper(word like 'a!%' escape '!') s from {{ ref('things') }}
--        ^^^^^ compile.type-mismatch

   select n from {{ ref('things') }} where word like 'a!%' escape '!' and n between 1 and 2

-- on: bigquery

   select sum(r'\d') s from {{ ref('things') }}
--        ^^^ compile.type-mismatch

   select sum(net.host(word)) s from {{ ref('things') }}
--        ^^^ compile.type-mismatch

   select upper(net.host(word)) s from {{ ref('things') }}
