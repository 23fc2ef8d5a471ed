"""The report: a page, its Markdown twin, and their files."""
