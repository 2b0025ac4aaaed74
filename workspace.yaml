load_from:
  - python_module:
      module_name: footfall.definitions
      location_name: footfall
