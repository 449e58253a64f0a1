select * from {{ ref('int_journal_issn') }}
order by journal_id, issn
