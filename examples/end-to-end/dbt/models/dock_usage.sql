select
    start_dock,
    count(*) as rides,
    sum(kilometres) as kilometres
from {{ ref('stg_rides') }}
group by start_dock
