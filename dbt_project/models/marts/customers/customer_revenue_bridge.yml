models:
  - name: customer_revenue_bridge
    description: >
      One row for each customer with sales in the window or the year before it. The five effects add up exactly to the
      change in revenue. A view that reads the lines, quickest for one customer.
    config:
      contract: {enforced: true}
    columns:
      - name: customer_id
        data_type: varchar
        description: The customer's contact id, after merges.
      - name: revenue_year_before
        data_type: decimal(38, 4)
        description: Revenue in the year before the window.
      - name: price_effect
        data_type: decimal(38, 4)
        description: For products bought in both years, the change in unit price times this year's quantity.
      - name: volume_effect
        data_type: decimal(38, 4)
        description: The change in their total quantity, at the average price of the year before.
      - name: mix_effect
        data_type: decimal(38, 4)
        description: What the shift between cheaper and dearer ones has brought.
      - name: new_revenue
        data_type: decimal(38, 4)
        description: From products that had no line in the year before.
      - name: lost_revenue
        data_type: decimal(38, 4)
        description: From products that have no line in the window, as a negative amount.
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('revenue') }}"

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
          first_whole_month,l12m_months,ytd_months,start_date,end_date
          2024-01-01,12,12,2024-01-01,2025-01-01
    expect:
      format: csv
      rows: |
        customer_id,revenue_year_before,price_effect,volume_effect,mix_effect,new_revenue,lost_revenue,revenue
        a,450,10,200,100,7,-50,717
        gone,20,0,0,0,0,-20,0
