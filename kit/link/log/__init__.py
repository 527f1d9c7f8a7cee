"""Which payments and requirements the review log's entries are about."""
