models:
  - name: int_customer_peers
    description: >
      One row for each customer with sales in the insights window, with the segment and size band that their peers
      share.
    config:
      meta:
        settings: [insights.segment, insights.size_band_factor]
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('customer_id') }}"
      - name: revenue
        data_type: decimal(38, 4)
        description: "{{ doc('revenue') }}"
      - name: segment
        data_type: varchar
        description: "{{ doc('segment') }}"
      - name: size_band
        data_type: integer
        description: "{{ doc('size_band') }}"
      - name: size_band_from
        data_type: double
        description: "{{ doc('size_band_from') }}"
      - name: size_band_to
        data_type: double
        description: "{{ doc('size_band_to') }}"
      - name: peers
        data_type: bigint
        description: The number of customers in the segment and size band, this one included.
      - name: peer_group
        data_type: integer
        description: "{{ doc('peer_group') }}"

unit_tests:
  - name: peers_share_a_segment_and_a_power_of_four
    model: int_customer_peers
    given:
      - input: ref('int_customer_sums')
        format: csv
        rows: |
          customer_id,revenue
          a,1023.9999
          b,1024
          c,4095
          d,4095
          e,0
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id,customer_group
          a,g
          b,g
          c,g
          d,
          e,g
    expect:
      format: csv
      rows: |
        customer_id,size_band,peers
        a,4,1
        b,5,2
        c,5,2
        d,5,1
        e,,1
