with orders as (
    select * from {{ ref('stg_orders') }}
)

select
    placed_on,
    {% for status in ['paid', 'refunded'] %}
    sum(case when status = '{{ status }}' then amount else 0 end) as {{ status }},
    {% endfor %}
    count(*) as orders
from orders
group by placed_on
