"""Clusters of answers, and the rules that give each its label."""
