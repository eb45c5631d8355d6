"""Exact arrays, and floating point with proven error bounds. Nothing here knows what an SVM is."""
