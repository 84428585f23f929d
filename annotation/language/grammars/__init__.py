"""One module for each language that vaglio knows something about, named by its code."""
