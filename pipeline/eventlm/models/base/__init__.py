"""The interface that every model meets, and its partial implementations."""
