"""Tell changes from noise, on the evidence of fetches made back to back."""
