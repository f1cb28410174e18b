"""Two agents or two runs on the same scenarios, and two episodes side by side."""
