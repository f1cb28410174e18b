"""Questions whose answer has to be put together from several apps."""
