# The tag `footfall_list` has each build read the file itself, so an edit needs no `dbt seed`.
seeds:
  - name: origins
    description: >
      Referring hosts, app ids and values of `utm_source`, each with the marketing channel that it gives a session. The
      most specific row wins, and of two equal ones the one further down.
    config:
      tags: [footfall_list]
      column_types: {origin: varchar, channel: varchar}
    columns:
      - name: origin
        data_type: varchar
        description: >
          A host or a pattern. `t.co` is that host and its subdomains. `google.*` is that name alone, or under `com` or
          any country's domain. `*.google.*` is only the subdomains. `mail.` is any subdomain that starts so.
      - name: channel
        data_type: varchar
        description: >
          A channel of any name, or `none` for an origin that never counts as a referrer, such as a payment or sign-in
          page.

  - name: mediums
    description: >
      Values of `utm_medium`, each with the marketing channel that it gives a session. An exact row wins, then one for
      `paid`, then the longest, and of two equal ones the one further down.
    config:
      tags: [footfall_list]
      column_types: {medium: varchar, channel: varchar}
    columns:
      - name: medium
        data_type: varchar
        description: >
          A medium or a pattern, in either case. `*` stands for any text, and `_` also for a space or a hyphen.
      - name: channel
        data_type: varchar
        description: A channel of any name, or `none` for a value that is treated as no medium.

  - name: url_parameters
    description: >
      The URL parameters that are taken out of pages and referrers, so that one page has one name in the reports.
    config:
      tags: [footfall_list]
      column_types: {parameter: varchar, kind: varchar, source: varchar}
    columns:
      - name: parameter
        data_type: varchar
        description: The parameter's name, in either case. `*` stands for any text.
      - name: kind
        data_type: varchar
        description: >
          `tracking`, `private` for one that can hold a secret or personal data, or `paid_click` for an id that only ads
          carry, which makes a session `paid`. `fbclid` is not one, since Facebook adds it to every link.
      - name: source
        data_type: varchar
        description: >
          The `utm_source` to assume for a session that arrives with this parameter and without that tag. Null for none.
