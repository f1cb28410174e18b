"""Built-in agents, the settings of saved ones, and finding them by name."""
