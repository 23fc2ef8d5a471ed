"""Results as people see them: tables, charts and the report.

Imports within this package are relative, because `sim.siblings` loads it under another name.
"""
