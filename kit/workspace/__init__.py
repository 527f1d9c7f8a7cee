"""A project manager's own file: each import, the review log, the policy and the mapping."""
