"""The exact method, which finds an optimum in fractions, and the writing of certificates."""
