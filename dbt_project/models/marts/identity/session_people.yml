models:
  - name: session_people
    description: >
      One row for each session in `fct_sessions`, with the person it belongs to. An event with an order's id identifies
      its device as a sign-in does. A login that orders only for one customer, who has no login, is that customer.
    config:
      contract: {enforced: true}
      meta:
        needs: [events]
    columns:
      - name: session_id
        data_type: varchar
        description: "{{ doc('session_id') }}"
      - name: session_date
        data_type: date
        description: "{{ doc('session_date') }}"
      - name: person_id
        data_type: varchar
        description: "{{ doc('person_id') }}"
      - name: contact_id
        data_type: varchar
        description: "{{ doc('owner_id') }}"
      - name: visitor_id
        data_type: varchar
        description: "{{ doc('visitor_id') }}"
      - name: started_at
        data_type: timestamptz
        description: "{{ doc('started_at') }}"
      - name: ended_at
        data_type: timestamptz
        description: "{{ doc('ended_at') }}"
      - name: engagement_value
        data_type: bigint
        description: "{{ doc('engagement_value') }}"
      - name: channel
        data_type: varchar
        description: "{{ doc('channel') }}"
      - name: campaign
        data_type: varchar
        description: "{{ doc('campaign') }}"
      - name: session_in_day
        data_type: integer
        description: As in `fct_sessions` when this table was built. New events change it for their whole day.
      - name: person_number
        data_type: bigint
        description: >
          A number for each `person_id`, which is quicker to join and group by. It changes from build to build.

unit_tests:
  - name: a_login_is_its_only_customer_and_a_device_is_never_taken_for_a_contact
    model: session_people
    given:
      - input: ref('fct_sessions')
        format: csv
        rows: |
          session_id,visitor_id,started_at
          login,a,2024-01-01
          staff,b,2024-01-01
          gift,c,2024-01-01
          helper,d,2024-01-01
          anonymous,e,2024-01-01
          same id as a customer,7,2024-01-01
          same id as a login,u1,2024-01-01
      - input: ref('int_sign_ins')
        format: csv
        rows: |
          visitor_id,signed_in_as,contact_id,buyer_id,has_several_buyers
          a,u1,u1,K1,false
          b,clerk,clerk,K2,false
          b,clerk,clerk,K3,false
          c,pat,pat,K4,false
          d,u2,u2,pat,false
      - input: ref('dim_customers')
        format: csv
        rows: |
          customer_id
          K1
          K2
          K3
          K4
          pat
          7
    expect:
      format: csv
      rows: |
        session_id,person_id,contact_id
        login,K1,u1
        staff,clerk,clerk
        gift,pat,pat
        helper,u2,u2
        anonymous,e,
        same id as a customer,device:7,
        same id as a login,device:u1,
