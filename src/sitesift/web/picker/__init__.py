"""Turn a click on a page or in a comparison into the options of a watch."""
