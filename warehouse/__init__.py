"""Reads dump files into raw tables, runs dbt, and owns the DuckDB file."""
