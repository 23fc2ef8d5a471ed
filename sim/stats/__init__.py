"""Results, and the rates and intervals that derive from them."""
