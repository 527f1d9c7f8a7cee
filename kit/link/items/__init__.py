"""The requirements on file, each once."""
