"""An agent of a few rules. One of your own would ask a model in `reply`."""

from benchmark.plug_in import Exchange, Move, News, Prompt, Request


class TodoRules:
    """Ticks off each open item that the user names. Every episode gets a new instance."""

    def reply(self, prompt: Prompt) -> Exchange:
        said = " ".join(message.text for message in prompt.messages if isinstance(message, News)).lower()
        calls = [call for message in prompt.messages if isinstance(message, Move) for call in message.calls]
        if not calls:
            return Exchange((Request("Todo__list_items"),))
        if calls[0].failed:
            return Exchange(text="I cannot read the to-do list.")
        named = [item for item in calls[0].result if item["title"].lower() in said and not item["done"]]
        if named and len(calls) == 1:
            return Exchange(tuple(Request("Todo__tick_off", {"item_id": item["item_id"]}) for item in named))
        return Exchange(text=f"I ticked off {len(named)} of your items.")
