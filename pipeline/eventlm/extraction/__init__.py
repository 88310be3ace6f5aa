"""From a dependency parse to events, for one text or a sharded corpus."""
