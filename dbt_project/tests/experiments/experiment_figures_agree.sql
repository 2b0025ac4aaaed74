select * from {{ ref('experiment_results') }}
where
    converted > people
    or (lift_low > 0) <> (verdict = 'better')
    or (lift_high < 0) <> (verdict = 'worse')
