"""What is known of words: lemmas, inflections, vectors and similarity."""
