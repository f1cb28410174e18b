"""Tasks in which the world answers what the agent does, and the user has said what to do in each case."""
