"""Step 1: from the tables of mentions to an index of events, their meanings and their words."""
