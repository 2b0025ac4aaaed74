models:
  - name: customer_revenue_bridge
    description: >
      One row for each customer with sales in the insights window or the year before it, which explains the change in
      their revenue. `revenue_year_before` and the five columns after it add up exactly to `revenue`, all in the
      reporting currency. Those six are null unless the loaded history covers the year before. It is computed as it is
      read, so filter it by `customer_id`.
    config:
      contract: {enforced: true}
      meta:
        settings: [timezone]
        needs: [order_items, orders]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: revenue_year_before
        data_type: decimal(38, 4)
        description: Revenue after returns in the year before the insights window. 0 without sales.
      - name: price_effect
        data_type: decimal(38, 4)
        description: For the products bought in both years, the change in unit price times the later year's quantity.
      - name: volume_effect
        data_type: decimal(38, 4)
        description: >
          For the products bought in both years, the change in their total quantity at the earlier year's average price.
          One that lacks a unit price in one of the years, as after returns, adds its whole change here.
      - name: mix_effect
        data_type: decimal(38, 4)
        description: For the products bought in both years, what the shift between cheaper and dearer ones has brought.
      - name: new_revenue
        data_type: decimal(38, 4)
        description: The revenue from products that had no line in the year before.
      - name: lost_revenue
        data_type: decimal(38, 4)
        description: >
          The earlier year's revenue from products that have no line in the insights window, with its sign reversed.
      - name: revenue
        data_type: decimal(38, 4)
        description: Revenue after returns in the insights window. 0 without sales.

unit_tests:
  - name: price_volume_mix_new_and_lost_lead_from_one_year_to_the_next
    description: Ten more units at the old average of 20 are volume, and that they cost 30 is mix.
    model: customer_revenue_bridge
    given:
      - input: ref('customer_product_monthly')
        format: csv
        rows: |
          customer_id,product_id,revenue,quantity
          a,cheap,110,10
          a,dear,600,20
          a,new,7,1
      - input: ref('fct_order_items')
        format: csv
        rows: |
          customer_id,product_id,ordered_at,revenue,quantity,is_counted
          a,cheap,2023-01-01,100,10,true
          a,dear,2023-12-31,300,10,true
          a,lost,2023-06-01,50,1,true
          a,lost,2022-12-31,999,1,true
          gone,cheap,2023-06-01,20,2,true
      - input: ref('insights_window')
        format: csv
        rows: |
          first_whole_month,l12m_months,ytd_months,start_date,end_date,comparable_from
          2024-01-01,12,12,2024-01-01,2025-01-01,2023-01-01
    expect:
      format: csv
      rows: |
        customer_id,revenue_year_before,price_effect,volume_effect,mix_effect,new_revenue,lost_revenue,revenue
        a,450,10,200,100,7,-50,717
        gone,20,0,0,0,0,-20,0

  - name: there_is_no_bridge_from_a_year_that_is_not_covered
    model: customer_revenue_bridge
    given:
      - input: ref('customer_product_monthly')
        format: csv
        rows: |
          customer_id,product_id,revenue,quantity
          a,p,110,10
      - input: ref('fct_order_items')
        format: csv
        rows: |
          customer_id,product_id,ordered_at,revenue,quantity,is_counted
          a,p,2023-12-31,100,10,true
      - input: ref('insights_window')
        format: csv
        rows: |
          start_date,comparable_from
          2024-01-01,2023-01-02
    expect:
      format: csv
      rows: |
        customer_id,revenue_year_before,price_effect,new_revenue,revenue
        a,,,,110
