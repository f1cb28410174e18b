"""Results that leave the installation: tables, a methods paragraph, public links and bundles."""
