select
    id as order_id,
    customer as customer_id,
    amount_cents / 100 as amount,
    coupon,
    status,
    placed_on
from {{ ref('raw_orders') }}
