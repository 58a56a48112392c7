"""The search that plays every variant, by counting stones in each stretch of k cells."""
