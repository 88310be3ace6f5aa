"""The report's page, tables and plots."""
