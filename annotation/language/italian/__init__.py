"""Italian: its words, its grammar and its checks."""
