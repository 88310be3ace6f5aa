"""What is known of words: their classes, lemmas, inflections, vectors and similarity."""
