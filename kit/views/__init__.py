"""Questions asked of a review: the worklist, the to-do list, the look ahead, and what-ifs."""
