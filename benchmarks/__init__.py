"""Measurements of speed, memory and bias. docs/performance.md gives the method and the results."""
