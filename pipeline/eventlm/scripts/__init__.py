"""Finding scripts in a corpus, with their evidence, and drawing them."""
