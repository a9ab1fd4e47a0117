"""Learn where the values stand on pages of one template, and find them on others."""
