"""The README.md of a release. `facts` reads the project; the rest reads only a manifest."""
