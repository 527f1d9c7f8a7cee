"""One short script a screen. They display; `kit` and `evals` compute."""
