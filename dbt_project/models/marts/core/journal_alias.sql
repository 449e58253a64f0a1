select * from {{ ref('int_alias') }}
order by alias_id
