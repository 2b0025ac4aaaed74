telemetry:
  enabled: false
nux:
  enabled: false
retention:
  sensor:
    purge_after_days: 7
# Each run may take the whole memory limit, and DuckDB uses every core by itself.
concurrency:
  runs:
    max_concurrent_runs: 3
run_coordinator:
  module: footfall.defs.pace
  class: PromptRunQueue
  config:
    dequeue_interval_seconds: 1
