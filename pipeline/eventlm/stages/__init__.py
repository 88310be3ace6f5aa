"""One file a stage of dvc.yaml. Its `run` reads inputs, calls the library and writes outputs."""
