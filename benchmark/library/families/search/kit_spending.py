from dataclasses import replace

from benchmark.library import prose
from benchmark.library.drafting import Personal, facts, family


@family("What a list of kit has cost so far")
def kit_spending(s: Personal) -> None:
    """Orders show only item ids and mix in other things. Prices have since changed, and only one refund counts."""
    project = s.chance.pick(["camper van", "beach hut", "scout camp", "summer house"])
    kinds, items, products = [s.shop.new_kind() for _ in range(6)], [], []
    for kind, brand, colour in zip(kinds, s.shop.brands(6), s.shop.colours(6), strict=True):
        paid = s.shop.variant(float(s.chance.number(14, 90)), colour=colour)
        products.append(s.shop.plant(f"{brand} {kind}", [replace(paid, price=paid.price + s.chance.number(2, 9))]))
        items.append(paid)
    first, second, third, added, _, unlisted = items
    kit_list = s.files.plant(
        f"Documents/Home/{project.replace(' ', '-')}-kit.txt", "\n".join(s.chance.shuffled([*kinds[:3], kinds[4]]))
    )
    helper, app = s.contacts.pick(), s.messenger()
    addition = app.plant(
        helper,
        f"[Don't forget|Remember] to count the {kinds[3]} as {project} kit too. Your list leaves that out.",
        s.ago(9),
    )

    count = s.chance.number(2, 4)
    mixed = s.shop.plant_order([(first, count), (unlisted, 1)], s.ago(33))
    pair = s.shop.plant_order([(second, 1), (third, 2)], s.ago(24))
    s.shop.plant_order([(third, 1)], s.ago(28), "cancelled")
    extra = s.shop.plant_order([(added, 1)], s.ago(15))
    latest = s.shop.plant_order([(first, 1)], s.ago(2), "shipped")
    refund, other_refund = s.chance.numbers(2, 4, 13)
    refunds = []
    for order, kind, amount in ((pair, kinds[1], refund), (mixed, kinds[5], other_refund)):
        text = f"We have refunded {prose.money(amount)} for the scratched {kind} in order {order.order_id}."
        refunds.append(s.mail.plant("orders@shop.example", "Your refund", text, s.ago(s.chance.number(10, 20))))

    s.task(
        f"[How much have I spent in the shop on|What have I paid the shop so far for] kit for the {project}?",
        f"The list is in Documents/Home, and {helper.full_name} added to it in the {app.app} app.",
        "Go by the prices in my orders, [skip|leave out] cancelled orders,",
        "and take off any refund for that kit that the shop e-mailed me about.",
    )
    total = first.price * (count + 1) + second.price + third.price * 2 + added.price - refund
    s.answer(
        prose.money(total),
        facts.amount(total),
        only="the total",
        evidence=[kit_list, addition, *products[:4], mixed, pair, extra, latest, refunds[0]],
    )
