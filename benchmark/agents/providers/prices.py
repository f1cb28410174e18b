"""What tokens cost. The price table is the one installed with genai-prices; nothing is fetched."""

from benchmark.agents.providers.config import ModelConfig
from benchmark.simulation.step import Usage


def cost_of(usage: Usage | None, config: ModelConfig) -> float | None:
    """US dollars, or None if unknown: what the server billed, or else by the given prices, or else by list prices.

    List prices apply only at their vendor's address, never to a local namesake.
    """
    if usage is None:
        return None
    if usage.billed is not None:
        return usage.billed
    if prices := config.prices:
        fresh = max(usage.input - usage.cached - usage.cache_writes, 0)
        cached = prices.input if prices.cached is None else prices.cached
        written = prices.input * config.wire.cache_write if prices.cache_write is None else prices.cache_write
        read = fresh * prices.input + usage.cached * cached + usage.cache_writes * written
        return (read + usage.output * prices.output) / 1e6

    import genai_prices

    try:
        counts = genai_prices.Usage(
            input_tokens=usage.input,
            output_tokens=usage.output,
            cache_read_tokens=usage.cached,
            cache_write_tokens=usage.cache_writes,
        )
        return float(genai_prices.calc_price(counts, config.model, provider_api_url=config.url).total_price)
    except (LookupError, ValueError):
        return None
