"""Step 4: which steps come before which."""
