select *
from {{ source('raw', 'source_change') }}
semi join {{ ref('stg_sheet') }} using (source)
order by source, year, kind
