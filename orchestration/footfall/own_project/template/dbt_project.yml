# Your dbt project. It imports the package `footfall` from the installed Footfall, through `type: footfall` in
# profiles.yml. That needs no `dbt deps`, and an upgrade of Footfall upgrades the package.
name: my_project
config-version: 2
profile: footfall

flags:
  send_anonymous_usage_stats: false
  # Footfall's models are meant to read one that you put in place of another.
  warn_error_options: {silence: [PackageNodeDependsOnRootProjectNode]}

clean-targets: [target, dbt_packages]

# They test Footfall's rules as shipped, so one would stop `dbt build` once you replace a macro.
unit_tests:
  footfall:
    +enabled: false

models:
  my_project:
    +materialized: table
  # To replace one of Footfall's models, disable it here and add a model of the same name:
  # footfall:
  #   marts:
  #     paths:
  #       paths_daily:
  #         +enabled: false
