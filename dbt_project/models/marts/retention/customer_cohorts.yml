models:
  - name: customer_cohorts
    description: >
      One row for each month's new customers, later month and first channel that had sales. A cohort's size is its
      `active` where `months_since` is 0. Revenue adds up to that of all orders that have a customer.
    config:
      contract: {enforced: true}
      meta:
        needs: [order_items, orders]
    columns:
      - name: cohort_month
        data_type: date
        description: "{{ doc('cohort_month') }}"
      - name: months_since
        data_type: integer
        description: "{{ doc('months_since') }}"
      - name: first_channel
        data_type: varchar
        description: "{{ doc('customer_first_channel') }}"
      - name: active
        data_type: bigint
        description: "{{ doc('cohort_active') }}"
      - name: orders
        data_type: bigint
        description: "{{ doc('cohort_orders') }}"
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('revenue') }}"
      - name: margin
        data_type: decimal(38, 4)
        description: "{{ doc('margin') }}"
      - name: revenue_with_margin
        data_type: decimal(38, 4)
        description: "{{ doc('revenue_with_margin') }}"
      - name: is_complete
        data_type: boolean
        description: >
          True once the sales reach the month's last day and that day is over. Strays that are dated far ahead do not
          count.
      - name: complete_months
        data_type: integer
        description: "{{ doc('complete_months') }}"

unit_tests:
  - name: customers_are_summed_by_month_and_the_newest_month_is_incomplete
    model: customer_cohorts
    given:
      - input: ref('int_cohort_months')
        format: csv
        rows: |
          first_session_id,first_channel,months_since,complete_months,active,orders,revenue
          1,paid,0,1,1,2,10
          2,paid,0,1,1,1,5
          2,paid,1,1,1,1,7
    expect:
      format: csv
      rows: |
        months_since,active,orders,revenue,is_complete
        0,2,3,15,true
        1,1,1,7,false
