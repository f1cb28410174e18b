"""What stands between an episode and a model: metering, rate limits, spending and the cached judge."""
