"""PyTorch's mathematics on faster CPU paths. benchmarks/kernels.py shows what each is worth."""
