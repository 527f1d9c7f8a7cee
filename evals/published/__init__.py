"""The figures in the README and the docs, made from recorded runs so that none is typed."""
