"""Step 3: the steps, and the mentions that tell each."""
