"""PyTorch's mathematics on faster CPU paths. docs/performance.md has what they are worth."""
