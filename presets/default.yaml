# The defaults. Applying it undoes the last preset.
