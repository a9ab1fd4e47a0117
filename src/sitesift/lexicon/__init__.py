"""Words, numbers, prices and dates in many languages."""
