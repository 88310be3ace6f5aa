"""One file a model, and the parts that they share."""
