"""PyTorch's mathematics on faster CPU paths."""
