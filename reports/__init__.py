"""Results as people see them: tables, charts and the report."""
