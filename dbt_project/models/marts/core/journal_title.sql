select * from {{ ref('int_title') }}
order by journal_id, title
