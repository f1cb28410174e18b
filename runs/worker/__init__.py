"""What happens inside a worker. The database owns the state of all work, and the broker only wakes workers."""
