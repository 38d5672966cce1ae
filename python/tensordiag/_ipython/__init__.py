"""The IPython extension. Nothing here is imported until it is loaded."""
