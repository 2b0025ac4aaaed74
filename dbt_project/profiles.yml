# The type `footfall` is dbt-duckdb with Footfall's package imported.
# DuckDB only computes. The plugin shows it the workspace's files, and stores what the models build.
footfall:
  target: primary
  outputs:
    primary: &target
      type: footfall
      path: ":memory:"
      threads: 2
      disable_transactions: true
      plugins:
        - module: footfall.dbt.plugin
          alias: footfall
          config: {role: primary}
    secondary:
      <<: *target
      plugins:
        - module: footfall.dbt.plugin
          alias: footfall
          config: {role: secondary}
