"""A Marian model of Opus-MT's size, with made-up words and weights that need no download.

Its weights are random, and so its outputs would never end. One attention head and a few
dimensions are therefore set by hand, so that it copies its input: outputs are as long as real ones.
"""
