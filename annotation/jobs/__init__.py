"""Long work. A job's row is the truth; Celery only tells a worker to look at it."""
