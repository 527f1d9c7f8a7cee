"""Recording what a reader made of a dataset, and opening those records again."""
