with volumes as (
    select
        source,
        journal_id,
        year,
        volume,
        avg(volume) over earlier as usual_volume,
        count(*) over earlier as earlier_years
    from {{ ref('journal_measure') }}
    where volume > 0
    window earlier as (partition by journal_id order by year range between 3 preceding and 1 preceding)
)

select source, journal_id, year, volume, usual_volume, volume / usual_volume as growth_factor
from volumes
where earlier_years >= 2 and volume >= 2 * usual_volume and volume >= usual_volume + 100
order by journal_id, year
