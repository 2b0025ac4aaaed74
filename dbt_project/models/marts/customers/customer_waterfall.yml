models:
  - name: customer_waterfall
    description: >
      One row for each customer with sales in the insights window, and each step from list price through discounts and
      cost down to margin. A deduction of zero is left out. If no cost is known, the last step is `Invoice price`.
    config:
      contract: {enforced: true}
      meta:
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: position
        data_type: integer
        description: The step's place in the order, from 1. It is the same for all customers.
      - name: step
        data_type: varchar
        description: >
          `List price`, the name of each discount column, `Other discounts`, `Invoice price`, `Revenue with unknown
          cost`, `Cost` or `Margin`.
      - name: is_total
        data_type: boolean
        description: >
          True for `List price`, `Invoice price` and `Margin`, which are totals. The other steps are the changes from
          one total to the next.
      - name: amount
        data_type: decimal(18, 4)
        description: The total or the change, in the reporting currency. A deduction is negative.

unit_tests:
  - name: the_waterfall_steps_from_list_price_to_margin_and_stops_where_no_cost_is_known
    model: customer_waterfall
    overrides:
      vars:
        discount_columns: [volume_discount]
    given:
      - input: ref('int_customer_slices')
        format: sql
        rows: |
          select 'a' as customer_id, date '2024-01-01' as slice_date, 100 as list_revenue, 15 as volume_discount,
          80 as revenue, 70 as revenue_with_margin, 30 as margin, 1 as quantity
          union all select 'b', date '2024-01-01', 5, null, 5, null, null, 1
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months,ytd_months,start_date,end_date
          2024-01-01,12,12,2024-01-01,2025-01-01
    expect:
      format: csv
      rows: |
        customer_id,step,amount
        a,List price,100
        a,Volume discount,-15
        a,Other discounts,-5
        a,Invoice price,80
        a,Revenue with unknown cost,-10
        a,Cost,-40
        a,Margin,30
        b,List price,5
        b,Invoice price,5
