"""One file a stage. `run` reads inputs, calls the library and writes outputs.

`needs` states the settings that decide those outputs; see project/stamps.py.
"""
