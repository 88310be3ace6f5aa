"""Step 2: which documents a script is counted in."""
