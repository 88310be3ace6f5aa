"""What knows a project's folder: its params, paths, plugins and runs."""
