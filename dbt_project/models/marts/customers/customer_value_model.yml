models:
  - name: customer_value_model
    description: >
      One row, with the parameters of the model of purchases as fitted to all history. They are null with too little
      history, or if nobody has bought twice.
    config:
      contract: {enforced: true}
      meta:
        needs: [order_items, orders]
    columns:
      - name: r
        data_type: double
        description: "{{ doc('parameter_r') }}"
      - name: alpha
        data_type: double
        description: "{{ doc('parameter_alpha') }}"
      - name: a
        data_type: double
        description: "{{ doc('parameter_a') }}"
      - name: b
        data_type: double
        description: "{{ doc('parameter_b') }}"
      - name: p
        data_type: double
        description: "{{ doc('parameter_p') }}"
      - name: q
        data_type: double
        description: "{{ doc('parameter_q') }}"
      - name: gamma
        data_type: double
        description: "{{ doc('parameter_gamma') }}"
      - name: customers
        data_type: bigint
        description: The number of customers with a purchase day.
      - name: repeat_customers
        data_type: bigint
        description: The number of those with more than one.
