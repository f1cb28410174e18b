"""A to-do list."""

from dataclasses import dataclass, replace
from typing import Annotated

from benchmark.plug_in import App, Arg, Notice, Table, ToolError, tool


@dataclass(frozen=True)
class Item:
    item_id: str
    title: str
    done: bool = False


class Todo(App):
    """The user's to-do list."""

    items = Table(Item, key="item_id", noun="item", label=lambda item: item.title)

    @tool("read")
    def list_items(self) -> list[Item]:
        """Everything on the list, done or not."""
        return list(self.items.values())

    @tool("write", by="both", notice=Notice("medium", "{app}: there is a new item."), sentence="adds “{title}”")
    def add_item(self, title: Annotated[str, Arg("What is to be done.", compare="judged")]) -> str:
        """Put an item on the list, and get its id."""
        return self.items.put(Item(self.new_id(), title)).item_id

    @tool("write", sentence="ticks off {item_id}")
    def tick_off(self, item_id: Annotated[str, Arg("From list_items.", refers="items")]) -> None:
        """Mark an item as done."""
        item = self.items.need(item_id)
        if item.done:
            raise ToolError("conflict", f"“{item.title}” is done already.")
        self.items.put(replace(item, done=True))
