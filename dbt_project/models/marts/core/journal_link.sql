select journal_id, other_journal_id, method from {{ ref('int_link') }}
order by journal_id, other_journal_id
