models:
  - name: customer_periods
    description: >
      One row for each period, such as the year to date, and each customer who has bought up to the end of the insights
      window, with the same dates a year before for comparison. Those figures are null unless the loaded history covers
      their dates. Customers who no longer buy are included.
    config:
      contract: {enforced: true}
      meta:
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: period
        data_type: varchar
        description: "{{ doc('period') }}"
      - name: start_date
        data_type: date
        description: "{{ doc('period_start_date') }}"
      - name: revenue
        data_type: decimal(38, 4)
        description: Revenue in the period after returns, in the reporting currency. 0 without sales.
      - name: margin
        data_type: decimal(38, 4)
        description: >
          Revenue less cost in the period, over the lines whose cost is known, and null if no line's is. Without sales
          it is 0, unless no cost of this customer's was ever known.
      - name: quantity
        data_type: decimal(38, 4)
        description: The number of units sold in the period, after returns. 0 without sales.
      - name: revenue_year_before
        data_type: decimal(38, 4)
        description: Like `revenue`, on the same dates a year before.
      - name: margin_year_before
        data_type: decimal(38, 4)
        description: Like `margin`, on the same dates a year before.
      - name: quantity_year_before
        data_type: decimal(38, 4)
        description: Like `quantity`, on the same dates a year before.
      - name: is_active
        data_type: boolean
        description: True if the customer has a line that counts in the period.
      - name: revenue_with_margin
        data_type: decimal(38, 4)
        description: "{{ doc('revenue_with_margin') }}"
      - name: costed_share
        data_type: double
        description: "{{ doc('costed_share') }}"
      - name: revenue_with_margin_year_before
        data_type: decimal(38, 4)
        description: Like `revenue_with_margin`, on the same dates a year before.
      - name: costed_share_year_before
        data_type: double
        description: Like `costed_share`, on the same dates a year before.

unit_tests:
  - name: a_lapsed_customer_appears_and_one_who_comes_later_does_not
    model: customer_periods
    given:
      - input: ref('int_periods')
        format: csv
        rows: |
          period,start_date,end_date,start_year_before,end_year_before,has_year_before
          MTD,2024-05-01,2024-05-10,2023-05-01,2023-05-10,true
      - input: ref('int_customer_slices')
        format: csv
        rows: |
          customer_id,slice_date,revenue,margin
          steady,2024-05-01,10,
          steady,2023-05-01,7,
          steady,2023-05-10,100,
          lapsed,2023-05-01,5,2
          long gone,2019-01-01,1,
          later,2024-05-10,1,
    expect:
      format: csv
      rows: |
        customer_id,revenue,margin,revenue_year_before,margin_year_before,is_active
        steady,10,,7,,true
        lapsed,0,0,5,2,false
        long gone,0,,0,,false

  - name: a_year_before_that_is_not_covered_is_null_and_the_costed_share_stands_beside_the_margin
    model: customer_periods
    given:
      - input: ref('int_periods')
        format: csv
        rows: |
          period,start_date,end_date,start_year_before,end_year_before,has_year_before
          YTD,2024-01-01,2024-05-10,2023-01-01,2023-05-10,false
      - input: ref('int_customer_slices')
        format: csv
        rows: |
          customer_id,slice_date,revenue,margin,revenue_with_margin
          a,2024-01-01,100,5,25
          a,2023-05-01,7,1,7
    expect:
      format: csv
      rows: |
        revenue,margin,costed_share,revenue_year_before,margin_year_before,quantity_year_before
        100,5,0.25,,,
