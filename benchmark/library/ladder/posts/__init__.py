"""The families of shifts. To add one, write its module and list it here."""

from typing import Any

from benchmark.library.ladder.post import Post
from benchmark.library.ladder.posts.access_requests import AccessRequests
from benchmark.library.ladder.posts.courier_dispatch import CourierDispatch
from benchmark.library.ladder.posts.expense_claims import ExpenseClaims
from benchmark.library.ladder.posts.meeting_moves import MeetingMoves
from benchmark.library.ladder.posts.on_call_rota import OnCallRota
from benchmark.library.ladder.posts.payment_matching import PaymentMatching
from benchmark.library.ladder.posts.room_bookings import RoomBookings
from benchmark.library.ladder.posts.stock_orders import StockOrders

_ALL: tuple[type[Post[Any]], ...] = (
    *(AccessRequests, CourierDispatch, ExpenseClaims, MeetingMoves),
    *(OnCallRota, PaymentMatching, RoomBookings, StockOrders),
)
POSTS = {post.name: post for post in _ALL}
