"""A backup is a zip of every table, the folders that the rows name, and the secret key."""
