"""A visitor's files before they are imported: opening them, and the questions that they raise."""
