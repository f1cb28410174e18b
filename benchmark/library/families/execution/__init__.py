"""Tasks that take several writes, each worked out from what the apps hold."""
