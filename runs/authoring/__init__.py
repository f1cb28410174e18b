"""The parts of authoring that need episodes. The editor reaches them by URL name."""
