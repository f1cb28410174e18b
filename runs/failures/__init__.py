"""Lists of episodes and of failures, and what people note on them."""
