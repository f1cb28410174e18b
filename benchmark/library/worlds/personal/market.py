"""What is on offer in town: the shop with the user's orders, and flats with their areas' crime rates."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import product as combinations

from benchmark.apps.city import City, CrimeRate
from benchmark.apps.rent_a_flat import Apartment, RentAFlat
from benchmark.apps.shopping import Shopping
from benchmark.apps.shopping.records import Discounts, Line, Order, Product, Variant
from benchmark.library import prose
from benchmark.library.chance import Chance
from benchmark.library.worlds.personal.correspondence import Mailbox
from benchmark.library.worlds.personal.life import Life
from benchmark.library.worlds.personal.vocabulary import words
from benchmark.simulation import AppData


def new_product(chance: Chance, name: str, low: int, high: int, option: str) -> Product:
    values = words("town")["options"][option]
    chosen = chance.sample(values, chance.number(2, min(4, len(values))))
    usual = chance.number(low, high)
    variants = tuple(
        Variant(
            item_id=chance.id(),
            price=chance.price(usual, usual + 1 + usual // 5),
            available=chance.odds(0.85),
            options={option: value},
        )
        for value in values
        if value in chosen
    )
    return Product(name=name, product_id=chance.id(), variants=variants)


def new_order(chance: Chance, items: Sequence[tuple[Variant, int]], at: datetime, status: str) -> Order:
    lines = tuple(Line(item_id=v.item_id, quantity=count, price=v.price, options=v.options) for v, count in items)
    cents = sum(round(line.price * 100) * line.quantity for line in lines)
    return Order(
        order_id=chance.id(), order_status=status, order_date=at.timestamp(), order_total=cents / 100, order_items=lines
    )


def new_flat(chance: Chance, name: str, district: str, zip_code: str) -> Apartment:
    town, bedrooms = words("town"), chance.pick([1, 1, 2, 2, 2, 3, 3, 4])
    return Apartment(
        apartment_id=chance.id(),
        name=name,
        location=district,
        zip_code=zip_code,
        price=float(500 + 400 * bedrooms + chance.number(0, 700, 25)),
        bedrooms=bedrooms,
        bathrooms=chance.number(1, (bedrooms + 2) // 2),
        property_type=chance.pick(town["property_types"]),
        square_footage=200 + 250 * bedrooms + chance.number(0, 300, 10),
        furnished_status=chance.pick(town["furnishing"]),
        floor_level=chance.pick(town["floors"]),
        pet_policy=chance.pick(town["pet_policies"]),
        lease_term=chance.pick(town["lease_terms"]),
        amenities=tuple(chance.sample(town["amenities"], chance.number(1, 4))),
    )


def shop(life: Life, mailbox: Mailbox) -> AppData:
    chance, town = life.chance, words("town")
    ranges = chance.sample(list(combinations(town["brands"], town["goods"])), 36 + 13 * life.size)
    products = [new_product(chance, f"{brand} {kind.lower()}", *town["goods"][kind]) for brand, kind in ranges]
    discounts = [
        Discounts(item_id=variant.item_id, codes={f"{chance.pick(town['codes'])}{percent}": float(percent)})
        for offered in chance.sample(products, 8)
        for percent in [chance.number(5, 25, 5)]
        for variant in offered.variants
    ]
    orders = []
    for at in sorted(life.some_time_ago() for _ in range(4 + 6 * life.size)):
        bought = chance.sample(products, chance.number(1, 3))
        is_recent = life.today - at < timedelta(days=5)
        status = chance.pick(["processed", "shipped"] if is_recent else ["delivered"] * 7 + ["cancelled"])
        order = new_order(chance, [(chance.pick(p.variants), chance.pick([1, 1, 2])) for p in bought], at, status)
        orders.append(order)
        text = (
            f"Thank you, {life.user.first_name}. Order {order.order_id} holds: "
            f"{prose.listed(p.name for p in bought)}. The total is {prose.money(order.order_total)}."
        )
        mailbox.receive("orders@shop.example", "We have your order", text, at)
    return AppData.of(Shopping, products=products, discounts=discounts, orders=orders)


def flats_and_crime(life: Life) -> tuple[AppData, AppData]:
    chance, town = life.chance, words("town")
    zip_codes = map(str, chance.numbers(2 * len(town["districts"]), 41_000, 41_999))
    areas = list(zip(town["districts"] * 2, zip_codes, strict=True))
    names = [" ".join(parts) for parts in combinations(town["buildings"], town["building_kinds"])]
    names += [f"{name} {wing}" for name in names for wing in ("East", "West")] if life.size > 5 else []
    flats = [new_flat(chance, name, *chance.pick(areas)) for name in chance.sample(names, 20 + 28 * life.size)]
    saved = [replace(flat, saved=True) for flat in chance.sample(flats, 4)]
    rates = [
        CrimeRate(zip_code=code, violent_crime=chance.number(5, 90) / 10, property_crime=chance.number(60, 420) / 10)
        for _, code in areas
    ]
    listings = AppData.of(RentAFlat, apartments=flats).with_records({"apartments": saved})
    return listings, AppData.of(City, crime_rates=rates)
