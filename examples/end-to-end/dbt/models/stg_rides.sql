select
    id as ride_id,
    start_dock,
    metres / 1000.0 as kilometres
from {{ source('app', 'rides') }}
