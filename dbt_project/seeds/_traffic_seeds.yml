# The tag `footfall_list` has each build read the file itself, so an edit needs no `dbt seed`.
seeds:
  - name: origins
    description: >
      Referring hosts, app ids and values of `utm_source`, each with its channel. The most specific row wins, and of
      two equal ones the lower.
    config:
      tags: [footfall_list]
      column_types: {origin: varchar, channel: varchar}
    columns:
      - name: origin
        description: >
          `t.co` is that host and its subdomains. `google.*` is that name alone or under `com` or any country's domain.
          `*.google.*` is only the subdomains. `mail.` is any subdomain that starts so.
      - name: channel
        description: Any channel, or `none` for an origin that never refers, such as a payment or sign-in host.

  - name: mediums
    description: >
      Values of `utm_medium`, each with its channel. An exact row wins, then one for `paid`, then the longest, and of
      two equal ones the lower.
    config:
      tags: [footfall_list]
      column_types: {medium: varchar, channel: varchar}
    columns:
      - name: medium
        description: "`*` stands for any text, and `_` also for a space or a hyphen."
      - name: channel
        description: Any channel, or `none` for a value that stands for no medium.

  - name: url_parameters
    description: The parameters that are taken out of pages and referrers.
    config:
      tags: [footfall_list]
      column_types: {parameter: varchar, kind: varchar, source: varchar}
    columns:
      - name: parameter
        description: Its name, in either case. `*` stands for any text.
      - name: kind
        description: >
          `tracking`, `private`, or `paid_click` for an id that only ads carry. Facebook adds `fbclid` to every link.
      - name: source
        description: The source of a visit that lands with this parameter and no `utm_source`.
