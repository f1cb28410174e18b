"""What tokens cost. The price table is the one installed with genai-prices; nothing is fetched."""

from benchmark.agents.providers.config import ModelConfig
from benchmark.simulation.step import Usage


def cost_of(usage: Usage | None, config: ModelConfig) -> float | None:
    """US dollars, or None if unknown. List prices apply only at their vendor's address, never to a local namesake."""
    if usage is None:
        return None
    if prices := config.prices:
        fresh = max(usage.input - usage.cached - usage.cache_writes, 0)
        cached, written = (prices.input if price is None else price for price in (prices.cached, prices.cache_writes))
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
