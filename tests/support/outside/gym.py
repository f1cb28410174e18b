"""A mock of the Calendar Gym's dialect, with two of its tools and the habits that a client has to allow for."""

import json
import sqlite3

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

TABLES = """
CREATE TABLE users (user_id, email, name, timezone, static_token);
CREATE TABLE calendars (calendar_id, user_id, summary);
CREATE TABLE watch_channels (id, webhook_address);
"""
SEED = """
INSERT INTO users (user_id, email, static_token) VALUES
('alice_manager', 'alice.manager@techcorp.com', 'token-of-alice'),
('bob_developer', 'bob.smith@techcorp.com', 'token-of-bob');
INSERT INTO watch_channels VALUES ('w1', 'https://hooks.invalid/calendar');
-- The end."""


class Gym:
    """`most_at_once` is how many databases have been there together, and `channels_seen` the most that a step met."""

    def __init__(self):
        self.databases, self.queries, self.most_at_once, self.channels_seen = {}, [], 0, 0
        routes = {
            "GET /api/sample-data": self.sample,
            "POST /reset": self.reset,
            "POST /step": self.step,
            "GET /state": self.state,
            "DELETE /api/delete-database": self.delete,
        }
        self.app = Starlette(
            routes=[Route(key.split()[1], view, methods=key.split()[:1]) for key, view in routes.items()]
        )

    async def sample(self, request):
        return JSONResponse({"success": True, "sql_content": SEED})

    async def reset(self, request):
        body = await request.json()
        database = self.databases[body["database_id"]] = sqlite3.connect(":memory:")
        self.most_at_once = max(self.most_at_once, len(self.databases))
        database.row_factory = sqlite3.Row
        try:
            database.executescript(TABLES + body.get("sql_content", SEED))
            result = {"success": True}
        except sqlite3.Error as error:
            result = {"success": False, "message": str(error)}
        return JSONResponse({"observation": {"success": True, "metadata": {"database_reset_result": result}}})

    async def step(self, request):
        action, database = await request.json(), self.databases[request.headers["x-database-id"]]
        self.channels_seen = max(self.channels_seen, len(database.execute("SELECT * FROM watch_channels").fetchall()))
        token = request.headers.get("x-access-token")
        user = database.execute("SELECT user_id FROM users WHERE static_token = ?", [token]).fetchone()
        if user is None or action["action_type"] != "ToolCallAction":
            return JSONResponse({"observation": {"success": False, "error_message": "Bad token."}, "reward": -1})
        result = {"text": "No such calendar.", "status_code": 404, "isError": True}
        if action["tool_name"] == "create_calendar":
            summary = action["arguments"]["summary"]
            database.execute("INSERT INTO calendars VALUES ('new', ?, ?)", [user[0], summary])
            result = {"text": json.dumps({"id": "new", "summary": summary}), "status_code": 201, "isError": False}
        return JSONResponse({"observation": {"success": True, "tool_result": result}, "reward": 1, "done": False})

    async def state(self, request):
        database, results = self.databases.get(request.headers["x-database-id"]) or sqlite3.connect(":memory:"), []
        database.row_factory = sqlite3.Row
        for query in request.query_params.getlist("verify_queries"):
            self.queries.append(query)
            try:
                results.append({"query": query, "success": True, "result": list(map(dict, database.execute(query)))})
            except sqlite3.Error as error:
                results.append({"query": query, "success": False, "error": str(error)})
        return JSONResponse({"verification_results": results})

    async def delete(self, request):
        found = self.databases.pop((await request.json())["database_id"], None)
        return JSONResponse({}, 200 if found else 404)
