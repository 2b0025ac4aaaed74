{# The newest day of some rows, apart from strays. What follows a silence is stray while it is less than what came
   before, and less than a small share of what the silence would have brought at the earlier pace. That pace is taken
   over a year at least, so that the pauses of a short history do not count. #}
{% macro newest_day_apart_from_strays(rows, day, row_count='count(*)') -%}
    select min(day) as newest_date
    from (
        select
            day,
            lead(day) over by_day - day - 1 as silent_days,
            sum(row_count) over by_day as rows_so_far,
            sum(row_count) over () - rows_so_far as later_rows,
            rows_so_far / greatest(day - min(day) over (), 365) as rows_per_day
        from (select {{ day }} as day, {{ row_count }} as row_count from {{ rows }} group by all)
        window by_day as (order by day)
    )
    where later_rows < greatest(1, least(rows_so_far, {{ setting('retention.stray_share') }} * silent_days * rows_per_day))
{%- endmacro %}
