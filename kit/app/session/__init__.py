"""One visitor's data, choices and view of it."""
