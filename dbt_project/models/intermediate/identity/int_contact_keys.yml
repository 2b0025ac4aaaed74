models:
  - name: int_contact_keys
    description: One row for each identifier or e-mail address that leads to a contact.
