from scenarios.worlds.tables import WorldTable as WorldTable
