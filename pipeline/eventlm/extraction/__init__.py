"""From a dependency parse to mentions of events, for one text or a sharded corpus."""
