"""The bridge to dbt: the project and its graph, a warm runner, and the plugin that stores what models build."""
