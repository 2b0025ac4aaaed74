models:
  - name: int_contact_merges
    description: One row for each contact that was merged into another, with the contact that it ends up as.
    config:
      contract: {enforced: true}
      meta:
        needs: [contacts]
    columns:
      - name: contact_id
        data_type: varchar
        description: The contact that was merged into another.
      - name: surviving_id
        data_type: varchar
        description: The last contact in the chain of merges. If the merges form a cycle, its lowest id.

unit_tests:
  - name: chains_end_at_their_last_contact_and_cycles_at_their_lowest
    model: int_contact_merges
    given:
      - input: ref('int_contact_records')
        format: csv
        rows: |
          contact_id,merged_into
          a,b
          b,c
          c,d
          x,y
          y,z
          z,x
          k,z
          self,self
    expect:
      format: csv
      rows: |
        contact_id,surviving_id
        a,d
        b,d
        c,d
        y,x
        z,x
        k,x
