select journal_id, source, title, publisher, country, coverage, first_year, last_year
from {{ ref('int_journal') }}
order by journal_id
