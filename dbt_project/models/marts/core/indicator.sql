select * from {{ ref('int_indicator') }}
order by source, position
