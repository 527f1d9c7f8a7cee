"""A dataset that is fixed before any reader sees it: its generator, its seal and the log of looks."""
