from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family, saying


@family("Deal with a product recall")
def handle_a_recall(s: Personal) -> None:
    """A second notice widens the recall. Orders show only item ids, and another brand has the same colours."""
    kind, (brand, other_brand), colours = s.shop.new_kind(), s.shop.brands(2), s.shop.colours(3)
    first, second, sound = variants = [s.shop.variant(s.chance.price(20, 60), colour=colour) for colour in colours]
    lookalike = s.shop.variant(s.chance.price(20, 60), colour=colours[0])
    s.shop.plant(f"{brand} {kind}", variants)
    s.shop.plant(f"{other_brand} {kind}", [lookalike])
    extras = [(s.shop.variant(s.chance.price(8, 40), colour=c), s.chance.number(1, 3)) for c in s.shop.colours(3)]
    for (item, _), maker in zip(extras, s.shop.brands(3), strict=True):
        s.shop.plant(f"{maker} {s.shop.new_kind()}", [item])

    open_orders = [
        s.shop.plant_order([(first, 1), extras[0]], s.ago(2), "processed"),
        s.shop.plant_order([extras[1], (second, 2)], s.ago(4), "shipped"),
    ]
    delivered = [s.shop.plant_order([(item, 1)], s.ago(s.chance.number(12, 40))) for item in (first, second)]
    s.shop.plant_order([(sound, 1), extras[2]], s.ago(3), "processed")
    s.shop.plant_order([(lookalike, 1)], s.ago(3), "shipped")
    s.shop.plant_order([(sound, 1)], s.ago(20))
    s.shop.plant_order([(first, 1), extras[2]], s.ago(25), "cancelled")
    sender, desk = f"notices@{brand.lower()}.example", f"refunds@{brand.lower()}.example"
    fault = s.chance.pick(["a coating that can flake", "a part that can come loose", "a dye that can run"])
    notice = s.mail.plant(
        sender,
        f"Recall: {brand} {kind}",
        f"We are recalling the {brand} {kind} in {colours[0]}, for {fault}.",
        s.ago(2),
    )
    widened = f"The recall of the {brand} {kind} now also covers {colours[1]}. For refunds, write to {desk}."
    update = s.mail.plant(sender, "Recall update", widened, s.ago(1))

    s.task(
        f"{brand} has e-mailed me about a recall. [Cancel|Please cancel] each order that has a recalled item and",
        "[has not been delivered yet|is still on its way or being processed].",
        "I still want the other things in the orders that you cancel, so buy those again, in the same quantities,",
        "[in one new order|in a single order]. [Also|And] send one new e-mail to their refunds address, with the",
        'subject "Recall refund", giving the ids of my delivered orders that have a recalled item, and no other ids.',
    )
    recall = [notice, update, first]
    for order in open_orders:
        s.shop.expect_cancel(order, evidence=recall)
    s.shop.expect_purchase(extras[:2], evidence=[*recall, *open_orders])
    ids, items = [order.order_id for order in delivered], [facts.code(item.item_id) for item in (first, second)]
    s.mail.expect_send(
        [desk],
        "Recall refund",
        saying(f"Please refund {prose.listed(ids)}.", *map(facts.code, ids), allowed=items),
        evidence=[*recall, *delivered],
    )
    s.reply("I have cancelled two orders, bought the rest again, and asked for a refund on two more.")
