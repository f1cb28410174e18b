"""Cabs and files in a draft."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from benchmark.apps.cabs import Ride
from benchmark.apps.files.records import File
from benchmark.library.drafting.draft import Draft
from benchmark.library.drafting.personal.calendar import stamp
from benchmark.library.drafting.wording import anything, either, titled
from benchmark.library.worlds.personal.diary import past_ride


class CabsDraft:
    """No ride is booked at the start, and only one can be at a time."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def plant(self, start: str, end: str, at: datetime, service: str = "Default", **details: Any) -> Ride:
        """A past ride. The history is oldest first, so the world's later rides make way, and ids follow the time."""
        for known in self._draft.world.tables["Cabs", "rides"].values():
            if known.time_stamp >= at.timestamp():
                self._draft.remove("Cabs", "rides", known.ride_id)
        ride = past_ride(self._draft.chance, start, end, at, service)
        ride_id = f"{int(at.timestamp()):08x}{ride.ride_id[:4]}"
        return self._draft.put("Cabs", "rides", replace(ride, ride_id=ride_id, **details))

    def expect_order(self, start: str, end: str, at: datetime | None, service: str = "Default", **timing: Any) -> str:
        """A place need only hold what comes before its first comma. With no time, any will do."""
        args = {
            "start_location": titled(start, start.partition(",")[0]),
            "end_location": titled(end, end.partition(",")[0]),
            "service_type": service,
            "ride_time": stamp(at) if at else anything(),
        }
        return self._draft.expect("Cabs__order_ride", args, **timing)

    def expect_cancel(self, **timing: Any) -> str:
        return self._draft.expect("Cabs__user_cancel_ride", **timing)


class FilesDraft:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def plant(self, path: str, text: str) -> str:
        """Returns the path from the root, as tools take it."""
        return "/" + self._draft.put("Files", "files", File(path=path, text=self._draft.chance.vary(text))).path

    def plant_folder(self, path: str) -> str:
        return "/" + self._draft.put("Files", "files", File(path=path, is_folder=True)).path

    def expect_move(self, path: str, folder: str, **timing: Any) -> str:
        """Into a folder that exists, which an agent may name with or without the file."""
        target = either(f"{folder}/{path.rpartition('/')[2]}", folder)
        return self._draft.expect("Files__mv", {"path1": path, "path2": target}, **timing)
