"""What the pages, the command and the exports show of a review: worklist, tasks, changes, and their words."""
