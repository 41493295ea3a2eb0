-- Text that is no SQL. Each fault is followed by the nearest SQL that builds.

-- on: duckdb
-- judged by duckdb

   select
-- ^^^^^^ compile.syntax

   with a as (select 1 as n) select
--                           ^^^^^^ compile.syntax

   with a as (select 1 as n) select n as select from a

   select n from {{ ref('things') }} /* a /* b */
--                                   ^ compile.syntax

   select n from {{ ref('things') }} /* a /* b */ */

   select n from {{ ref('things') }} group by n where n > 0
--                                              ^^^^^ compile.syntax

   select n from {{ ref('things') }} where n > 0 group by n

   select n from {{ ref('things') }} limit 1 order by n
--                                           ^^^^^^^^ compile.syntax

   select t.limit from (select 1 as limit) t order by 1

   select n from {{ ref('things') }} limit 1 union select 2
--                                   ^^^^^ compile.syntax

   (select n from {{ ref('things') }} limit 1) union select 2

   select 1 n union all with a as (select 2) from a
--                      ^^^^ compile.syntax

   select 1 n union all (with a as (select 2) from a)

   select case when n = 1 2 end x from {{ ref('things') }}
--             ^^^^ compile.syntax

   select case when n = 1 then 2 end x from {{ ref('things') }}

   with a as (select * from {{ ref('things') }}), a as (select * from {{ ref('things') }}) select n from a
--                                                ^ compile.syntax

   with a as (select * from {{ ref('things') }}) select n from (with a as (select * from {{ ref('things') }}) from a)

   with a as (select * from {{ ref('things') }}) with b as (select * from {{ ref('things') }}) select n from b
--                                             ^ compile.syntax

   with a as (select * from {{ ref('things') }}), b as (select * from {{ ref('things') }}) select n from b

   with a as (select * from {{ ref('things') }}) select 1 x from a join a b
--                                                                      ^ compile.syntax

   with a as (select * from {{ ref('things') }}) select 1 x from a cross join a b

   with a as (select * from {{ ref('things') }}) select 1 x from a left join a b
--                                                                           ^ compile.syntax

   with a as (select * from {{ ref('things') }}) select 1 x from a, a b

   select 1 x from {{ ref('things') }} a, join {{ ref('things') }} b on true
--                                      ^ compile.syntax

   select 1 x from {{ ref('things') }} a join {{ ref('things') }} b on true

   select n as 30_days from {{ ref('things') }}
--          ^^ compile.syntax

   select n as "30_days" from {{ ref('things') }}

   with a as (select 1 n),, select n from a
--                       ^ compile.syntax

   with a as (select 1 n), select 1 n

-- on: postgres

   select id,
--          ^ compile.syntax
   from {{ ref('orders') }}
   where city in ('a', 'b')

   select 1 as a

   select 1 as a;
--              ^ compile.syntax

   select ';' as a

   select id from {{ ref('orders') }} where
--                                    ^^^^^ compile.syntax

   select 1 as a where true

   select 1 as a where true where true
--                          ^^^^^ compile.syntax

   select 1 as a where true

   with t (select 1 a) select * from t
--        ^ compile.syntax

   with t (a) as (select 1) table t

   select 1 as as a
--          ^^ compile.syntax

   select 1 as "as"

   create table t as (select 1 as a)
-- ^^^^^^ compile.syntax

   select 1 as a

   select 1 as a from t where a.x b.x
--                                ^ compile.syntax

   select 1 as a from t a, t b

-- on: bigquery
   select 1 as n union select 2
--               ^^^^^ compile.syntax

-- on: postgres
   select 1 as n union select 2

-- on: snowflake
   select 1 as 30_days
--          ^^ compile.syntax

-- on: databricks
   select n from {{ ref('things') }} /* a /* b */
--                                   ^ compile.syntax

   select n from {{ ref('things') }} /* a /* b */ */

   select 1 as 30_days

-- on: trino
   with a as (select 1 n), a as (select 2 n) select n from a
--                         ^ compile.syntax

-- on: snowflake
   with a as (select 1 n), a as (select 2 n) select n from a

-- on: bigquery
   with a as (select 1 n) select a.n from a join a b
--                                               ^ compile.syntax

-- on: snowflake
   with a as (select 1 n) select a.n from a join a b
