"""Printing, drawing and exporting a script. Nothing here changes one."""
