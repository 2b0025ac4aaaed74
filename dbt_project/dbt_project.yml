name: footfall
config-version: 2
profile: footfall
require-dbt-version: [">=1.11.0", "<2.0.0"]

flags:
  send_anonymous_usage_stats: false

clean-targets: [target, dbt_packages]

on-run-end:
  - "{{ commit_and_publish(results) }}"

models:
  footfall:
    +materialized: table
