"""The uncertainty of a share."""

import numpy as np

ALPHA, Z = 0.05, 1.96  # the level of every test, and its normal quantile


def wilson_interval(counts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centre = (counts + Z**2 / 2) / (sizes + Z**2)
    radius = (
        Z * np.sqrt((counts * (sizes - counts) / sizes).clip(min=0) + Z**2 / 4) / (sizes + Z**2)
    )
    return (centre - radius).clip(min=0), (centre + radius).clip(max=1)
