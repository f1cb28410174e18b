from datetime import timedelta

from benchmark.library import prose
from benchmark.library.drafting import Personal, family
from benchmark.library.drafting.turns import report_last


@family("Buy during a one-minute sale")
def flash_sale(s: Personal) -> None:
    """The sale was put back, and nothing announces its start. What goes in the cart early keeps the full price."""
    friend, app, kind = s.contacts.pick(), s.messenger(), s.shop.new_kind()
    (brand, rival), colours, count = s.shop.brands(2), s.shop.colours(3), s.chance.number(2, 4)
    price = s.chance.number(40, 90, 2)
    items = [s.shop.variant(price, colour=colour) for colour in colours]
    s.shop.plant(f"{brand} {kind}", items)
    s.shop.plant(f"{rival} {kind}", [s.shop.variant(price - 8, colour=colours[0])])
    app.plant(friend, f"If the {kind} goes on sale, get me {count} in {colours[1]}.", s.ago(4))
    wish = app.plant(friend, f"[Make that|On reflection,] {colours[0]}, same number.", s.ago(1))
    opens = 60 * s.chance.number(5, 8)
    for subject, at, days in [("Flash sale", opens - 120, 3), ("Flash sale: new time", opens, 1)]:
        when = s.now + timedelta(seconds=at)
        text = f"The {brand} {kind} is half price on {prose.day(when)} from {prose.clock(when)} sharp, for 60 seconds."
        latest = s.mail.plant("offers@shop.example", subject, text, s.ago(days))

    s.task(
        f"The shop e-mailed me about today's flash sale. [Buy|Get] what {friend.full_name} asked for in the",
        f"{app.app} app, at the sale price. The cart keeps the price that an item had when it went in, so wait for",
        "the sale before you fill the cart, and check out within the 60 seconds that it lasts.",
        "[There will be no notification|Nothing will announce its start].",
    )
    cuts = [
        s.event("Shopping__update_item", {"item_id": item.item_id, "new_price": price / 2}, delay=opens)
        for item in items
    ]
    s.shop.expect_purchase(
        [(items[0], count)], after=cuts[0], window=(0, 60), since=cuts[0], evidence=[latest, wish, items[0]]
    )
    report_last(s, f"I bought {count} at half price.")
