"""The vector-code autoencoder."""
