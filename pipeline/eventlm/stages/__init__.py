"""One file a DVC stage: read params and inputs, call the library, write outputs."""
