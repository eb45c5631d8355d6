"""One file for each family of models: its arguments, its reduction to the form, and the way back."""
